#include "reduce/confirm.h"

#include "base/clock.h"
#include "reduce/origin.h"

#define RATE_BUDGET_MS 5000

void confirmation_clear(struct confirmation *c)
{
    judgement_free(c->judgement);
    *c = (struct confirmation){ 0 };
}

static void ask_judge(struct oracle *o, const struct kernel_case *c, const struct strings *left_out,
                      struct confirmation *ret)
{
    AUTO_STRINGS name = { 0 };
    strings_add(&name, o->options->driver->name);
    const bool hang = o->failure.outcome == OUTCOME_HANG;
    const struct judge_options options = { .provenance = CASE_DERIVED,
                                           .hang_seen_ms = hang ? HANG_PATIENCE_MS : 0,
                                           .under_test = &name,
                                           .left_out = left_out,
                                           .min_runs = o->tries > 1 ? 3 * o->tries : 1,
                                           .jobs = o->options->jobs,
                                           .confirming = true,
                                           .skips_rate = o->tries == 1 };
    confirmation_clear(ret);
    o->builds++;
    const uint64_t began = clock_ms();
    if (judge_case(o->helpers, c, &options, &ret->judgement, NULL) < 0)
        return;
    stats_add(o->stats, COST_JUDGING, clock_ms() - began);
    const struct result *r = &ret->judgement->results[0];
    ret->fails = (r->verdict != VERDICT_INVALID_KERNEL || !o->compiles) && !r->did_not_repeat &&
                 failure_likeness(&r->failure, &o->failure) == LIKENESS_SAME;
    /* If the original's second opinion was its written expectation, no smaller case has one. */
    const bool single = r->lacks_second_opinion && !o->reference;
    ret->stands = ret->fails && (r->verdict == VERDICT_DRIVER_BUG || single || !o->compiles);
    ret->vouched = ret->fails &&
                   (!o->compiles || (r->verdict == VERDICT_DRIVER_BUG && r->references.count >= 2));
}

void confirm_case(struct oracle *o, const struct kernel_case *c, bool final,
                  struct confirmation *ret)
{
    AUTO_STRINGS spare = { 0 };
    if (!final || !o->options->explain)
        oracle_list_spare_drivers(o, c, 0, &spare);
    ask_judge(o, c, &spare, ret);
    if (ret->fails && !ret->vouched && spare.count > 0 && o->failure.outcome != OUTCOME_HANG)
        ask_judge(o, c, NULL, ret);
}

struct candidate *confirm_admit(struct oracle *o, const struct kernel_case *c)
{
    AUTO_CANDIDATE *k = candidate_new(case_copy(c));
    return oracle_admit(o, k) ? MOVE(k) : NULL;
}

static bool add_reference(struct oracle *o, const struct kernel_case *original)
{
    AUTO_CANDIDATE *k = o->reference ? NULL : confirm_admit(o, original);
    if (!k)
        return false;
    /* The driver's own stack comes last: it is likely to share the bug. */
    for (uint32_t own = 0; own < 2; own++) {
        for (size_t i = 0; i < pool_count(o->helpers->pool); i++) {
            const struct driver *d = pool_driver(o->helpers->pool, i);
            if (d != o->options->driver && drivers_share_stack(d, o->options->driver) == own &&
                oracle_reference_agrees(o, k, d)) {
                o->reference = d;
                return true;
            }
        }
    }
    return false;
}

static bool proves_intermittent(struct oracle *o, const struct kernel_case *best)
{
    AUTO_CANDIDATE *k = candidate_new(case_copy(best));
    const uint32_t tries = o->tries;
    o->tries = 8;
    const bool fails = oracle_try(o, k) == TRIAL_SAME;
    o->tries = tries;
    if (fails && tries == 1)
        origin_measure_rate(o, k, RATE_BUDGET_MS);
    /* What a used worker has left behind comes and goes too. */
    if (o->tries > tries && !oracle_fails_when_fresh(o, k))
        o->tries = tries;
    return o->tries > tries;
}

bool confirm_recurs(struct oracle *o, struct candidate *original)
{
    if (o->failure.outcome == OUTCOME_HANG ||
        !oracle_fails_in(o, original, (struct job){ .fresh = true }, FRESH_RUNS_MAX))
        return false;
    origin_measure_rate(o, original, RATE_BUDGET_MS);
    return true;
}

bool confirm_tighten(struct oracle *o, const struct confirmation *failed,
                     const struct kernel_case *original, const struct kernel_case *best)
{
    if (failed->fails)
        return add_reference(o, original);
    if (o->failure.outcome == OUTCOME_HANG)
        return patience_grow(&o->patience);
    if (proves_intermittent(o, best))
        return true;
    /* What a worker has run before may be what a wrong kernel reads. */
    const bool stricter = !o->fresh_too;
    o->fresh_too = true;
    o->may_batch = false;
    return stricter || add_reference(o, original);
}
