#include "judge/repeat.h"

#include <math.h>

#include "base/clock.h"
#include "judge/vote.h"

/* A failure with a rate of 30% escapes this many fresh workers once in 300 times. */
#define FRESH_RUNS_MAX 16
/* It passes for a steady one through this many runs less than once in 100 times. */
#define STEADY_RUNS 5
#define STEADY_BUDGET_MS 1500
/* This many measure that rate to within 0.05, as one standard deviation. */
#define RATE_RUNS 80
#define RATE_BUDGET_MS 30000
/* The chance that a bug is marked fixed by luck. */
#define LUCK 1e-4
#define CLEARING_RUNS_MAX 500

static enum outcome outcome_of(const struct runs *h, const struct execution *e)
{
    struct mismatch m;
    return vote_on(h, e, &m);
}

void repeat_pass(struct runs *h, struct witness *w)
{
    while (w->runs < h->options->min_runs) {
        struct execution *e = runs_run(h, w, (struct job){ .fresh = w->runs == 1 });
        if (!e) {
            w->absent = xstrdup("the driver stopped answering between runs");
            execution_free(MOVE(w->execution));
            return;
        }
        w->runs++;
        if (outcome_is_failure(outcome_of(h, e))) {
            execution_free(w->execution);
            w->execution = e;
            w->failures = 1;
            return;
        }
        execution_free(e);
    }
}

/* A wrong value may change from run to run, so only the outcome and its phase must repeat. */
static int fails_again(struct runs *h, struct witness *w, bool fresh)
{
    AUTO_EXECUTION *e = runs_run(h, w, (struct job){ .fresh = fresh });
    if (!e)
        return -ENODEV;
    const bool same =
        outcome_of(h, e) == outcome_of(h, w->execution) && e->phase == w->execution->phase;
    w->runs++;
    w->failures += same;
    return same;
}

bool repeat_failure(struct runs *h, struct witness *w)
{
    /* The caller's own sighting was the first run, and this one its repeat. */
    const bool confirmed = h->options->confirming && h->options->skips_rate && w->runs == 1;
    if (confirmed)
        w->runs = w->failures = 2;
    if (confirmed || w->again)
        return true;
    const uint64_t start = clock_ms();
    int r = 0;
    for (uint32_t i = 0; r == 0 && i < FRESH_RUNS_MAX && clock_ms() - start < RATE_BUDGET_MS; i++)
        r = fails_again(h, w, true);
    if (r <= 0 || (h->options->skips_rate && w->runs == w->failures))
        return r > 0;

    while (r >= 0 && w->runs == w->failures && w->runs < STEADY_RUNS &&
           clock_ms() - start < STEADY_BUDGET_MS)
        r = fails_again(h, w, false);
    while (r >= 0 && w->runs != w->failures && w->runs < RATE_RUNS &&
           clock_ms() - start < RATE_BUDGET_MS)
        r = fails_again(h, w, false);
    return true;
}

uint32_t judge_runs_to_clear(uint32_t runs, uint32_t failures)
{
    if (runs == 0 || failures == 0)
        return STEADY_RUNS;
    /* The measured rate may itself be lucky, so take the low end of Wilson's interval. */
    const double n = runs, p = MIN(failures, runs) / n, z = 1.28;
    const double low =
        (p + z * z / (2 * n) - z * sqrt(p * (1 - p) / n + z * z / (4 * n * n))) / (1 + z * z / n);
    const double needed = ceil(log(LUCK) / log(1 - low));
    return (uint32_t)MAX(STEADY_RUNS, MIN(needed, CLEARING_RUNS_MAX));
}
