/* What becomes of a kernel once it has been screened: a stored pass, or a case for the judge. */
#include <inttypes.h>

#include "base/clock.h"
#include "base/log.h"
#include "daemon/fuzzer.h"
#include "store/fuzzing.h"

/* A failure of the screen's that the judge cannot see in this many runs is let go. */
#define RUNS_TO_CLEAR 3

int draw_store(const struct fuzzer *f, struct draw *d, struct observation *seen, size_t count,
               struct error *error)
{
    AUTO_FREE char *switches = features_text(d->recipe.features);
    return fuzzing_record(f->rig->store, d->c, d->recipe.seed, switches, seen, count, &d->record,
                          error);
}

static bool has_failed(const struct draw *d, size_t lane)
{
    const struct glance *g = &d->glances[lane];
    return g->recipe && (d->check->answer != CHECK_VALID || outcome_is_failure(g->outcome));
}

static bool has_agreed(const struct fuzzer *f, const struct draw *d, size_t lane)
{
    return d->glances[lane].recipe && d->check->answer == CHECK_VALID &&
           d->glances[lane].outcome == OUTCOME_PASS && !f->lanes[lane].rides_along;
}

enum fate { FATE_NONE, FATE_SETTLED, FATE_JUDGE, FATE_KNOWN };

/* Agreeing with the checker clears a driver of its own stack only if another stack agrees too. */
static enum fate fate_of_rider(const struct fuzzer *f, const struct draw *d)
{
    bool disputed = false, alone = true;
    for (size_t i = 0; i < f->n_lanes; i++) {
        if (has_agreed(f, d, i))
            return FATE_SETTLED;
        if (d->glances[i].recipe && !f->lanes[i].rides_along) {
            alone = false;
            disputed |= d->glances[i].outcome == OUTCOME_WRONG;
        }
    }
    return disputed || alone || f->plan.has_seeds ? FATE_JUDGE : FATE_NONE;
}

static enum fate fate_of(const struct fuzzer *f, const struct draw *d, size_t i)
{
    const struct glance *g = &d->glances[i];
    if (!g->recipe)
        return FATE_NONE;
    if (!has_failed(d, i))
        return g->outcome == OUTCOME_PASS && f->lanes[i].rides_along ? fate_of_rider(f, d)
                                                                     : FATE_SETTLED;
    if (g->outcome == OUTCOME_HANG)
        return fuzzer_affords_hang(f, DEADLINE_DEFAULT_MS + DEADLINE_RETRY_MS) ? FATE_JUDGE
                                                                               : FATE_SETTLED;
    const char *driver = f->lanes[i].name;
    return g->signature && fuzzing_knows_key(f->rig->store, driver, g->signature) ? FATE_KNOWN
                                                                                  : FATE_JUDGE;
}

static struct result result_of(const struct lane *lane, const struct glance *g)
{
    static char nothing[] = "", too_slow[] = "too slow for fuzzing, which has no time left for "
                                             "hangs; `bugctl run` on its seed would settle it";
    const bool slow = g->outcome == OUTCOME_HANG;
    return (struct result){ .driver = lane->screen.driver,
                            .outcome = slow ? OUTCOME_SKIP : g->outcome,
                            .verdict = slow ? VERDICT_INCONCLUSIVE : VERDICT_OK,
                            .detail = slow ? too_slow : g->skipped ?: nothing,
                            .runs = 1,
                            .duration_ms = g->duration_ms };
}

static int store_settled(struct fuzzer *f, struct draw *d, const enum fate *fates,
                         struct error *error)
{
    AUTO_FREE struct result *results = xcalloc(f->n_lanes, sizeof *results);
    AUTO_FREE struct observation *seen = xcalloc(f->n_lanes, sizeof *seen);
    size_t count = 0;
    for (size_t i = 0; i < f->n_lanes; i++) {
        struct lane *lane = &f->lanes[i];
        if (fates[i] != FATE_SETTLED)
            continue;
        results[count] = result_of(lane, &d->glances[i]);
        seen[count] =
            (struct observation){ .c = d->c, .build_id = lane->build, .result = &results[count] };
        count++;
        lane->kernels += d->glances[i].outcome != OUTCOME_SKIP;
        if (d->glances[i].outcome != OUTCOME_SKIP)
            steering_learn(lane->steering, &d->traits,
                           d->glances[i].outcome == OUTCOME_HANG ? WASTE_UNNAMED : WASTE_NONE);
    }
    return draw_store(f, d, seen, count, error);
}

static void learn_verdict(struct lane *lane, const struct draw *d, const struct glance *g,
                          const struct result *result)
{
    const bool failed = result && result->verdict == VERDICT_DRIVER_BUG;
    lane->kernels++;
    lane->failures += failed;
    const bool dear = g->outcome == OUTCOME_HANG || (failed && !result->failure.signature);
    steering_learn(lane->steering, &d->traits,
                   dear                                       ? WASTE_UNNAMED
                   : failed || outcome_is_failure(g->outcome) ? WASTE_NAMED
                                                              : WASTE_NONE);
}

static int judge_lanes(struct fuzzer *f, struct draw *d, const enum fate *fates, enum fate fate,
                       struct error *error)
{
    AUTO_STRINGS drivers = { 0 };
    bool hangs = false, suspected = false;
    for (size_t i = 0; i < f->n_lanes; i++) {
        if (fates[i] == fate) {
            strings_add(&drivers, f->lanes[i].name);
            hangs |= d->glances[i].outcome == OUTCOME_HANG;
            suspected |= has_failed(d, i);
        }
    }
    /* Only a case that may become a reproducer needs its text. */
    int r =
        drivers.count ? cases_put(f->rig->store, d->c, ORIGIN_GENERATED, 0, &d->record, error) : 0;
    if (r < 0 || !drivers.count)
        return r;
    const struct rig_job job = { .c = d->c,
                                 .case_id = d->record.id,
                                 .provenance = CASE_DERIVED,
                                 .drivers = &drivers,
                                 .min_runs =
                                     suspected && !hangs && drivers.count == 1 ? RUNS_TO_CLEAR : 1,
                                 .known = fate == FATE_KNOWN };
    const uint64_t start = clock_ms();
    AUTO_RIG_ANSWER answer = { 0 };
    r = fuzzer_judge(f, &job, &answer, error);
    f->hang_ms += hangs ? clock_ms() - start : 0;
    for (size_t i = 0; r >= 0 && i < f->n_lanes; i++)
        if (fates[i] == fate)
            learn_verdict(&f->lanes[i], d, &d->glances[i],
                          judgement_result(answer.judgement, f->lanes[i].screen.driver));
    return r < 0 || answer.any_failure ? r : cases_forget_text(f->rig->store, d->record.id, error);
}

int draw_settle(struct fuzzer *f, struct draw *d, struct error *error)
{
    AUTO_FREE enum fate *fates = xcalloc(f->n_lanes, sizeof *fates);
    for (size_t i = 0; i < f->n_lanes; i++)
        fates[i] = fate_of(f, d, i);
    f->kernels++;
    if (d->check->answer != CHECK_VALID) {
        f->invalid++;
        log_warning("the checker does not vouch for seed %" PRIu64 ": `bugctl check` says why",
                    d->recipe.seed);
    }
    int r = rig_check_fresh(f->rig, error);
    if (r >= 0)
        r = store_settled(f, d, fates, error);
    if (r >= 0)
        r = judge_lanes(f, d, fates, FATE_KNOWN, error);
    return r < 0 ? r : judge_lanes(f, d, fates, FATE_JUDGE, error);
}
