#include "reduce/hang.h"

/* The search has stalled if this much of the case is left after a round. */
#define STALLED_SHARE 0.85

/* Copies that are still the lesser part of the case are not what makes it slow, and give way. */
bool hang_start_regrowing(struct reducer *s, bool done, uint32_t tokens_before)
{
    const struct candidate *best = search_best(s->search);
    const uint32_t tokens = source_count_tokens(best->c->source);
    const bool stalled = done || s->progress.tokens >= STALLED_SHARE * tokens_before;
    const bool probed = s->probed_tokens && tokens >= STALLED_SHARE * s->probed_tokens;
    if ((s->regrowth.copies > 0 && (!best->grown || 2 * tokens < s->progress.tokens)) || !stalled ||
        probed)
        return false;
    reducer_report(s, "timing");
    s->probed_tokens = tokens;
    struct candidate *k = regrow_find(&s->regrowth, best);
    if (k)
        reducer_start_from(s, k);
    return k != NULL;
}

void hang_finish_regrowing(struct reducer *s)
{
    if (!search_best(s->search)->grown)
        return;
    reducer_report(s, "timing");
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
    struct candidate *k = seed ? regrow_expand(&s->regrowth, seed, 2 * s->regrowth.copies) : NULL;
    if (k)
        reducer_start_from(s, k);
    return k != NULL;
}
