#include "judge/rate.h"

#include <math.h>
#include <stdbool.h>

#include "base/clock.h"
#include "base/mem.h"

/* A failure with a rate of 30% passes for a steady one less than once in 100 times. */
#define STEADY_RUNS 5
/* This many measure that rate to within 0.05, as one standard deviation. */
#define RATE_RUNS 80
#define RATE_BUDGET_MS 30000
#define MISS 0.05
#define SHOWING_RUNS_MAX 60
/* The chance that a bug is marked fixed by luck. */
#define LUCK 1e-4
#define CLEARING_RUNS_MAX 500

void rate_measure(struct rate *rate, rate_run_fn run, void *context, uint32_t steady_ms)
{
    const uint64_t start = clock_ms();
    for (;;) {
        const bool steady = rate->runs == rate->failures;
        if (rate->runs >= (steady ? STEADY_RUNS : RATE_RUNS) ||
            clock_ms() - start >= (steady ? steady_ms : RATE_BUDGET_MS))
            return;
        const int failed = run(context);
        if (failed < 0)
            return;
        rate->runs++;
        rate->failures += (uint32_t)failed;
    }
}

uint32_t rate_runs_to_show(struct rate rate)
{
    if (rate.failures == 0 || rate.failures >= rate.runs)
        return 1;
    const double needed = ceil(log(MISS) / log1p(-(double)rate.failures / rate.runs));
    return (uint32_t)MIN(MAX(needed, 2), SHOWING_RUNS_MAX);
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
