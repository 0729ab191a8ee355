#include "reduce/hang.h"

#include "base/clock.h"
#include "base/log.h"
#include "reduce/growth.h"

/*
 * The search has stalled if this much of the case is left after so many short deadlines, and one
 * more for so many tokens: a larger case has more to try.
 */
#define STALLED_SHARE 0.9
#define STALLED_DEADLINES 3
#define STALLED_TOKENS 250.0
/* Timing costs a multiple of what the case takes, so it waits until that is near the deadline. */
#define NEAR_DEADLINES 2
/* A near miss is probed only if it is this much smaller than the last. */
#define NEARER_SHARE 0.7
#define WATCH_MS 100

/* So small a case is soon done. */
#define SMALL_TOKENS 100
/* A case that is larger with one copy holds more than that statement and a bare kernel. */
#define BESIDE_COPIES_TOKENS 70

static bool has_new_near_miss(struct reducer *s)
{
    const uint32_t tokens = s->oracle.near_miss.tokens;
    return s->regrowth.copies == 0 && !s->stretched && !s->lengthened && tokens > 0 &&
           (!s->missed_tokens || tokens < NEARER_SHARE * s->missed_tokens);
}

void hang_watch(struct background *self, void *context)
{
    struct watcher *w = context;
    uint32_t before = reducer_count_tokens(w->reducer);
    for (uint64_t since = clock_ms(); background_sleep(self, WATCH_MS);) {
        const uint32_t tokens = reducer_count_tokens(w->reducer);
        if (tokens < STALLED_SHARE * before) {
            before = tokens;
            since = clock_ms();
        }
        const double deadlines =
            (double)(clock_ms() - since) / w->reducer->oracle.patience.least_ms;
        if (has_new_near_miss(w->reducer) ||
            (deadlines >= STALLED_DEADLINES + tokens / STALLED_TOKENS && tokens > SMALL_TOKENS)) {
            w->search->stopped = true;
            return;
        }
    }
}

/* In how many ms it ends; GROWTH_TOO_SLOW if not within the limit, and 0 if it fails otherwise. */
static uint32_t time_case(struct reducer *s, const struct candidate *k, uint32_t limit_ms)
{
    const uint32_t ms = growth_time(&s->oracle, k, limit_ms);
    log_debug("as it is, it takes %u ms", ms);
    return ms < limit_ms ? ms : GROWTH_TOO_SLOW;
}

/* That costs no token. */
static bool lengthens(struct reducer *s, const struct candidate *slow, uint32_t slow_ms)
{
    struct candidate *k = growth_lengthen(&s->oracle, slow, slow_ms, LENGTHEN_TO_HANG);
    if (!k)
        return false;
    s->seed = search_end(MOVE(s->search));
    s->lengthened = true;
    reducer_start_from(s, k);
    reducer_note(s,
                 "the time grows steeply with an array's length, so that is raised until it hangs");
    return true;
}

static struct candidate *stretch(struct reducer *s, const struct candidate *slow, uint32_t ms)
{
    struct candidate *k =
        slow->grown ? NULL : growth_lengthen(&s->oracle, slow, ms, LENGTHEN_A_LITTLE);
    s->stretched |= k != NULL;
    return k;
}

/* A slower case that holds the same, for a search that can take nothing more out of `slow`. */
static struct candidate *make_slower(struct reducer *s, const struct candidate *slow, uint32_t ms)
{
    struct regrowth *g = &s->regrowth;
    return suspects_have_barrier(candidate_tree(slow))
               ? regrow_find(g, slow, ms, SUSPICION_NONE) ?: stretch(s, slow, ms)
               : stretch(s, slow, ms) ?: regrow_find(g, slow, ms, SUSPICION_NONE);
}

/*
 * Copies give way where they are not what makes the case slow: if they are the lesser part of it,
 * or if much else has to stay beside them.
 */
static bool is_worth_timing(const struct reducer *s, const struct candidate *best, bool done)
{
    const uint32_t tokens = case_count_tokens(best->c);
    const bool copies_suffice = 2 * tokens < s->progress.tokens && tokens <= BESIDE_COPIES_TOKENS;
    if (s->lengthened || (s->regrowth.copies > 0 && (!best->grown || copies_suffice)))
        return false;
    return (done && !best->grown) || !s->probed_tokens || tokens < STALLED_SHARE * s->probed_tokens;
}

/* Its time is known, and short, which makes it far cheaper to probe than the best case. */
static bool regrows_near_miss(struct reducer *s)
{
    const struct near_miss *miss = &s->oracle.near_miss;
    reducer_report(s, "timing");
    s->missed_tokens = miss->tokens;
    AUTO_CANDIDATE *slow = confirm_admit(&s->oracle, miss->c);
    if (!slow)
        return false;
    candidate_number(slow);
    struct candidate *k = regrow_find(&s->regrowth, slow, miss->ms, SUSPICION_BARRIER);
    if (k)
        reducer_start_from(s, k);
    return k != NULL;
}

/* With few copies the case is so near the deadline that the rest cannot go. */
static bool tops_up(struct reducer *s, const struct candidate *best)
{
    struct candidate *k = regrow_top_up(&s->regrowth, best);
    if (!k)
        return false;
    log_debug("%u copies fit now", s->regrowth.copies);
    reducer_start_from(s, k);
    return true;
}

bool hang_start_regrowing(struct reducer *s, bool done)
{
    if (!done && has_new_near_miss(s))
        return regrows_near_miss(s);
    const struct candidate *best = search_best(s->search);
    if (!done && tops_up(s, best))
        return true;
    if (!is_worth_timing(s, best, done))
        return false;
    s->probed_tokens = case_count_tokens(best->c);
    const uint32_t slow_ms = growth_slow_ms(best->c);
    const uint32_t near_ms = NEAR_DEADLINES * s->oracle.patience.least_ms;
    const uint32_t limit_ms = done ? slow_ms : MIN(near_ms, slow_ms);
    reducer_report(s, "timing");
    const uint32_t ms = s->stretched ? GROWTH_TOO_SLOW : time_case(s, best, limit_ms);
    /* A case so far from the deadline has lost all that it can. */
    if (done && !best->grown && ms >= near_ms && lengthens(s, best, ms))
        return false;
    struct candidate *k = ms > 0 && ms != GROWTH_TOO_SLOW ? make_slower(s, best, ms) : NULL;
    if (k)
        reducer_start_from(s, k);
    return k != NULL;
}

void hang_finish_regrowing(struct reducer *s)
{
    const struct candidate *best = search_best(s->search);
    if (!best->grown)
        return;
    reducer_report(s, "timing");
    if (lengthens(s, best, time_case(s, best, growth_slow_ms(best->c))))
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
    /* It was too slow to time, until the judge has. */
    const struct judgement *j = s->confirmation.judgement;
    if (!s->seed && !s->lengthened && s->oracle.failure.outcome == OUTCOME_HANG && j &&
        j->results[0].outcome == OUTCOME_PASS)
        return lengthens(s, search_best(s->search), j->results[0].duration_ms);
    AUTO_CANDIDATE *seed = MOVE(s->seed);
    struct candidate *k =
        !seed ? NULL
        : s->lengthened
            ? growth_lengthen(&s->oracle, seed, time_case(s, seed, growth_slow_ms(seed->c)),
                              LENGTHEN_FURTHER)
            : regrow_expand(&s->regrowth, seed, 2 * s->regrowth.copies);
    if (k)
        reducer_start_from(s, k);
    return k != NULL;
}
