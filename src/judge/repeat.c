#include "judge/repeat.h"

#include "base/clock.h"
#include "judge/vote.h"

#define FRESH_BUDGET_MS 30000
#define STEADY_BUDGET_MS 1500

struct repetition {
    struct runs *h;
    const struct witness *w;
    bool fresh;
    struct error error;
};

static bool fails(const struct runs *h, const struct witness *w, const struct execution *e)
{
    struct mismatch m;
    return outcome_is_failure(vote_on(h, w, e, &m));
}

void repeat_pass(struct runs *h, struct witness *w)
{
    while (!w->spared && w->rate.runs < h->options->min_runs) {
        AUTO_EXECUTION *e = NULL;
        struct error error;
        if (runs_run(h, w, (struct job){ .fresh = w->rate.runs == 1 }, &e, &error) < 0) {
            w->absent = xstrdup(error.message);
            execution_free(MOVE(w->execution));
            return;
        }
        w->rate.runs++;
        if (fails(h, w, e)) {
            execution_free(w->execution);
            w->execution = MOVE(e);
            w->rate.failures = 1;
            return;
        }
    }
}

static int fails_again(void *context)
{
    struct repetition *r = context;
    AUTO_EXECUTION *e = NULL;
    const int status = runs_run(r->h, r->w, (struct job){ .fresh = r->fresh }, &e, &r->error);
    if (status < 0)
        return status;
    AUTO_FAILURE first = failure_of(r->w->execution, NULL);
    AUTO_FAILURE now = failure_of(e, NULL);
    return fails(r->h, r->w, e) && failure_likeness(&first, &now) != LIKENESS_NONE;
}

char *repeat_failure(struct runs *h, struct witness *w)
{
    /* The caller's own sighting was the first run, and this one its repeat. */
    const bool confirmed = h->options->confirming && h->options->skips_rate && w->rate.runs == 1;
    if (confirmed)
        w->rate = (struct rate){ 2, 2 };
    if (confirmed || w->again || h->options->provisional)
        return NULL;

    struct repetition r = { .h = h, .w = w, .fresh = true };
    const uint64_t start = clock_ms();
    int failed = 0;
    for (uint32_t i = 0; !failed && i < FRESH_RUNS_MAX && clock_ms() - start < FRESH_BUDGET_MS;
         i++) {
        failed = fails_again(&r);
        if (failed < 0)
            return xasprintf("it could not be run again: %s", r.error.message);
        w->rate.runs++;
        w->rate.failures += (uint32_t)failed;
    }
    if (!failed)
        return xasprintf("it did not repeat in %u more runs; more runs (--runs) would settle it",
                         w->rate.runs - 1);
    r.fresh = false;
    rate_measure(&w->rate, fails_again, &r, h->options->skips_rate ? 0 : STEADY_BUDGET_MS);
    return NULL;
}
