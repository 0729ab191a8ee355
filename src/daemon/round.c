/* One job's round of fuzzing: draw kernels, screen them, store the passes and judge the rest. */
#include <inttypes.h>
#include <math.h>

#include "base/clock.h"
#include "base/log.h"
#include "daemon/fuzzer.h"
#include "store/fuzzing.h"

/* Twice what the slowest ordinary kernel takes to compile. What outlasts it goes to the judge. */
#define SCREEN_DEADLINE_MS 5000
/* A failure of the screen's that the judge cannot see in this many runs is let go. */
#define RUNS_TO_CLEAR 3
/* Steering counts half after this many refusals in a row, so that some kernel always gets by. */
#define REFUSALS_TO_SOFTEN 16.0
#define REST_MS 10000

struct draw {
    struct recipe recipe;
    struct kernel_case *c;
    struct validity *validity;
    struct traits traits;
    struct case_record record; /* once it is stored */
    struct glance *glances;    /* one for each lane; with a recipe if it is to run there */
};

struct round {
    struct fuzzer *fuzzer;
    struct draw draws[SCREEN_BATCH_MAX];
    size_t count;
};

static void draw_clear(const struct fuzzer *f, struct draw *d)
{
    for (size_t i = 0; d->glances && i < f->n_lanes; i++)
        glance_clear(&d->glances[i]);
    free(d->glances);
    validity_free(d->validity);
    case_free(d->c);
    *d = (struct draw){ 0 };
}

static void round_clear(struct round *round)
{
    for (size_t i = 0; i < SCREEN_BATCH_MAX; i++)
        draw_clear(round->fuzzer, &round->draws[i]);
}

static int draw_make(struct fuzzer *f, uint64_t seed, struct draw *d, struct error *error)
{
    draw_clear(f, d);
    d->recipe = (struct recipe){ seed, generate_features(seed), 1 };
    d->c = generate_case(&d->recipe);
    d->glances = xcalloc(f->n_lanes, sizeof *d->glances);
    const int r = validity_check_source(f->rig->lab, d->c, &d->validity, error);
    if (r == 0 && d->validity->tree)
        d->traits = traits_of_kernel(d->validity->tree, d->recipe.features);
    return r;
}

static void want(struct draw *d, size_t lane)
{
    d->glances[lane] = (struct glance){ .recipe = &d->recipe, .validity = d->validity };
}

static bool is_wanted(const struct fuzzer *f, const struct draw *d)
{
    for (size_t i = 0; i < f->n_lanes; i++)
        if (d->glances[i].recipe)
            return true;
    return false;
}

/* Those that have no outcome for it yet, so that a run that was cut short resumes. */
static int want_everywhere(struct fuzzer *f, struct draw *d, struct error *error)
{
    int r = fuzzing_find(f->rig->store, d->c, &d->record, error);
    for (size_t i = 0; r >= 0 && i < f->n_lanes && !d->record.suspect; i++) {
        struct latest_outcome latest = { 0 };
        r = outcomes_latest(f->rig->store, d->record.id, f->lanes[i].build, &latest, error);
        if (!latest.id)
            want(d, i);
        fuzzer_note_bug(f, latest.bug);
    }
    return MIN(r, 0);
}

static bool passes_steering(const struct lane *lane, const struct draw *d, uint32_t refusals)
{
    AUTO_FREE char *refusal = driver_refusal(lane->screen.driver, d->c);
    struct random dice = { d->recipe.seed ^ (uint64_t)lane->build << 48 ^ UINT64_C(1) << 63 };
    const double chance =
        pow(steering_chance(lane->steering, &d->traits), 1 / (1 + refusals / REFUSALS_TO_SOFTEN));
    return !refusal && random_below(&dice, UINT16_MAX) < chance * UINT16_MAX;
}

static void want_by_steering(struct fuzzer *f, const struct lane *lead, struct draw *d,
                             uint32_t refusals)
{
    if (!passes_steering(lead, d, refusals))
        return;
    for (size_t i = 0; i < f->n_lanes; i++) {
        const struct lane *lane = &f->lanes[i];
        if (lane == lead || (lane->rides_along && !lane->unreduced && passes_steering(lane, d, 0)))
            want(d, i);
    }
}

static int draw_kernels(struct round *round, const struct lane *lead, struct error *error)
{
    struct fuzzer *f = round->fuzzer;
    const struct check_options check = { .steps = STEPS_THOROUGH };
    /* A driver that takes no generated kernel at all must not hold the job. */
    for (uint32_t refusals = 0; round->count < SCREEN_BATCH_MAX && refusals < 256; refusals++) {
        const uint64_t seed = f->next_seed++;
        if (!lead && seed > f->plan.last_seed)
            break;
        struct draw *d = &round->draws[round->count];
        int r = draw_make(f, seed, d, error);
        if (r == 0 && lead)
            want_by_steering(f, lead, d, refusals);
        else if (r == 0)
            r = want_everywhere(f, d, error);
        if (r == 0 && is_wanted(f, d)) {
            r = validity_check_launches(f->rig->lab, d->c, &check, d->validity, error);
            round->count++;
            refusals = 0;
        }
        if (r < 0)
            return r;
    }
    return 0;
}

static int store_seed(const struct fuzzer *f, struct draw *d, struct observation *seen,
                      size_t count, struct error *error)
{
    AUTO_FREE char *switches = features_text(d->recipe.features);
    return fuzzing_record(f->rig->store, d->c, d->recipe.seed, switches, seen, count, &d->record,
                          error);
}

/* If a device takes the machine down, the next start names the kernels that it had in hand. */
static int mark_running(struct round *round, size_t lane, bool running, struct error *error)
{
    const struct rig *rig = round->fuzzer->rig;
    int r = 0;
    for (struct draw *d = round->draws; r >= 0 && d < round->draws + round->count; d++) {
        if (!d->glances[lane].recipe)
            continue;
        r = d->record.id ? 0 : store_seed(round->fuzzer, d, NULL, 0, error);
        if (r >= 0)
            r = cases_set_running(rig->store, d->record.id, running ? rig->boot_id : NULL, error);
    }
    return r;
}

static void drop_lane(struct round *round, size_t lane)
{
    for (size_t i = 0; i < round->count; i++)
        round->draws[i].glances[lane].recipe = NULL;
}

static int screen_lane(struct round *round, size_t i, struct error *error)
{
    struct fuzzer *f = round->fuzzer;
    struct lane *lane = &f->lanes[i];
    struct glance *glances[SCREEN_BATCH_MAX];
    size_t count = 0;
    for (struct draw *d = round->draws; d < round->draws + round->count; d++) {
        struct glance *g = &d->glances[i];
        if (!g->recipe || d->validity->state != VALIDITY_VALID)
            continue;
        g->skipped = driver_refusal(lane->screen.driver, d->c);
        g->outcome = OUTCOME_SKIP;
        if (!g->skipped)
            glances[count++] = g;
    }
    const bool hardware = lane->screen.driver->hardware;
    int r = hardware ? mark_running(round, i, true, error) : 0;
    if (r < 0)
        return r;
    const int screened =
        screen_run(&lane->screen, f->rig->lab, glances, count, SCREEN_DEADLINE_MS, error);
    r = hardware ? mark_running(round, i, false, screened < 0 ? NULL : error) : 0;
    /* A range of seeds with holes in it would pass for one that had been run. */
    if (screened != -ENODEV || f->plan.has_seeds)
        return screened < 0 ? screened : r;
    log_warning("%s", error->message);
    lane->rests_until = clock_ms() + REST_MS;
    drop_lane(round, i);
    return 0;
}

static bool has_failed(const struct draw *d, size_t lane)
{
    const struct glance *g = &d->glances[lane];
    return g->recipe && (d->validity->state != VALIDITY_VALID || outcome_is_failure(g->outcome));
}

static bool has_agreed(const struct fuzzer *f, const struct draw *d, size_t lane)
{
    return d->glances[lane].recipe && d->validity->state == VALIDITY_VALID &&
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
    return g->signature && g->outcome != OUTCOME_WRONG &&
                   fuzzing_knows_key(f->rig->store, driver, g->signature)
               ? FATE_KNOWN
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
    return store_seed(f, d, seen, count, error);
}

static void learn_verdict(struct lane *lane, const struct draw *d, const struct glance *g,
                          const struct result *result)
{
    const bool failed = result && result->verdict == VERDICT_DRIVER_BUG;
    lane->kernels++;
    lane->failures += failed;
    const bool dear = g->outcome == OUTCOME_HANG || (failed && !result->signature);
    steering_learn(lane->steering, &d->traits,
                   dear                             ? WASTE_UNNAMED
                   : outcome_is_failure(g->outcome) ? WASTE_NAMED
                   : failed                         ? WASTE_NAMED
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

static int settle(struct fuzzer *f, struct draw *d, struct error *error)
{
    AUTO_FREE enum fate *fates = xcalloc(f->n_lanes, sizeof *fates);
    for (size_t i = 0; i < f->n_lanes; i++)
        fates[i] = fate_of(f, d, i);
    f->kernels++;
    if (d->validity->state != VALIDITY_VALID) {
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

int round_run(struct fuzzer *f, struct lane *lead, struct error *error)
{
    AUTO(round_clear) struct round round = { .fuzzer = f };
    int r = draw_kernels(&round, lead, error);
    for (size_t i = 0; r >= 0 && i < f->n_lanes; i++)
        r = screen_lane(&round, i, error);
    for (size_t i = 0; r >= 0 && i < round.count; i++)
        r = settle(f, &round.draws[i], error);
    return r;
}
