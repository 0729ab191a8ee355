/* One job's round of fuzzing: draws a few kernels, and screens them on the drivers that want them.
 */
#include <math.h>

#include "base/clock.h"
#include "base/log.h"
#include "daemon/fuzzer.h"
#include "store/fuzzing.h"

/* Twice what the slowest ordinary kernel takes to compile. What outlasts it goes to the judge. */
#define SCREEN_DEADLINE_MS 5000
/* Steering counts half after this many refusals in a row, so that some kernel always gets by. */
#define REFUSALS_TO_SOFTEN 16.0
/* A driver that takes no generated kernel at all must not hold the job. */
#define REFUSALS_MAX 256
#define REST_MS 10000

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
    check_free(d->check);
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
    const int r = check_source(&f->rig->helpers->checker, d->c, &d->check, error);
    if (r == 0 && d->check->tree)
        d->traits = traits_of_kernel(d->check->tree, d->recipe.features);
    return r;
}

static void want(struct draw *d, size_t lane)
{
    d->glances[lane] = (struct glance){ .recipe = &d->recipe, .check = d->check };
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
    /* Little more than one program, so that steering soon hears what came of it. */
    const size_t wanted = MIN(lead ? lead->screen.extra + 2 : SIZE_MAX, SCREEN_BATCH_MAX);
    for (uint32_t refusals = 0; round->count < wanted && refusals < REFUSALS_MAX; refusals++) {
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
            r = check_launches(&f->rig->helpers->checker, d->c, &check, d->check, error);
            round->count++;
            refusals = 0;
        }
        if (r < 0)
            return r;
    }
    return 0;
}

/* If a device takes the machine down, the next start names the kernels that it had in hand. */
static int mark_running(struct round *round, size_t lane, bool running, struct error *error)
{
    const struct rig *rig = round->fuzzer->rig;
    int r = 0;
    for (struct draw *d = round->draws; r >= 0 && d < round->draws + round->count; d++) {
        if (!d->glances[lane].recipe)
            continue;
        r = d->record.id ? 0 : draw_store(round->fuzzer, d, NULL, 0, error);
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
        if (!g->recipe || d->check->answer != CHECK_VALID)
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
        screen_run(&lane->screen, f->rig->helpers, glances, count, SCREEN_DEADLINE_MS, error);
    r = hardware ? mark_running(round, i, false, screened < 0 ? NULL : error) : 0;
    /* A range of seeds with holes in it would pass for one that had been run. */
    if (screened != -ENODEV || f->plan.has_seeds)
        return screened < 0 ? screened : r;
    log_warning("%s", error->message);
    lane->rests_until = clock_ms() + REST_MS;
    drop_lane(round, i);
    return 0;
}

int round_run(struct fuzzer *f, struct lane *lead, struct error *error)
{
    AUTO(round_clear) struct round round = { .fuzzer = f };
    int r = draw_kernels(&round, lead, error);
    for (size_t i = 0; r >= 0 && i < f->n_lanes; i++) {
        if (fuzzer_is_over(f))
            drop_lane(&round, i);
        r = screen_lane(&round, i, error);
    }
    for (size_t i = 0; r >= 0 && i < round.count; i++)
        r = is_wanted(f, &round.draws[i]) ? draw_settle(f, &round.draws[i], error) : 0;
    return r;
}
