#include "reduce/hang.h"

#include "reduce/growth.h"

/* The search has stalled if this much of the case is left after a round. */
#define STALLED_SHARE 0.85

/* So small a case is worth making hang as it is. */
#define SMALL_TOKENS 100

/* That costs no token. */
static bool lengthens(struct reducer *s, const struct candidate *slow)
{
    reducer_report(s, "timing");
    struct candidate *k = growth_lengthen(&s->oracle, slow, 1);
    if (!k)
        return false;
    s->seed = search_end(MOVE(s->search));
    s->lengthened = true;
    reducer_start_from(s, k);
    reducer_note(s,
                 "the time grows steeply with an array's length, so that is raised until it hangs");
    return true;
}

/* Copies that are still the lesser part of the case are not what makes it slow, and give way. */
bool hang_start_regrowing(struct reducer *s, bool done, uint32_t tokens_before)
{
    const struct candidate *best = search_best(s->search);
    const uint32_t tokens = case_count_tokens(best->c);
    const bool stalled = done || s->progress.tokens >= STALLED_SHARE * tokens_before;
    if (s->lengthened || (done && !best->grown && tokens <= SMALL_TOKENS && lengthens(s, best)))
        return false;
    const bool probed = s->probed_tokens && tokens >= STALLED_SHARE * s->probed_tokens;
    if ((s->regrowth.copies > 0 && (!best->grown || 2 * tokens < s->progress.tokens)) || !stalled ||
        probed)
        return false;
    reducer_report(s, "timing");
    s->probed_tokens = tokens;
    struct candidate *k = best->grown ? NULL : growth_lengthen(&s->oracle, best, 0);
    k = k ? k : regrow_find(&s->regrowth, best);
    if (k)
        reducer_start_from(s, k);
    return k != NULL;
}

void hang_finish_regrowing(struct reducer *s)
{
    if (!search_best(s->search)->grown || lengthens(s, search_best(s->search)))
        return;
    s->seed = search_end(MOVE(s->search));
    const uint32_t copies = regrow_estimate(&s->regrowth, s->seed);
    struct candidate *k = NULL;
    /* The estimate may be more than fits. */
    for (uint32_t n = copies; !k && n > 1 && !stop_requested(); n = n * 3 / 4)
        k = regrow_expand(&s->regrowth, s->seed, s->regrowth.copies = n);
    reducer_start_from(s, k ? k : MOVE(s->seed->grown));
    reducer_note(s,
                 "the time grows steeply with one statement, so that is repeated until it hangs");
}

bool hang_regrow_further(struct reducer *s)
{
    AUTO_CANDIDATE *seed = MOVE(s->seed);
    struct candidate *k = !seed ? NULL
                          : s->lengthened
                              ? growth_lengthen(&s->oracle, seed, 2)
                              : regrow_expand(&s->regrowth, seed, 2 * s->regrowth.copies);
    if (k)
        reducer_start_from(s, k);
    return k != NULL;
}
