#include "fuzz/round.h"

#include <math.h>

#include "base/log.h"
#include "base/random.h"
#include "store/fuzzing.h"
#include "store/outcomes.h"

/* Steering counts half after this many refusals in a row, so that some kernel always gets by. */
#define REFUSALS_TO_SOFTEN 16.0
/* A driver that takes no generated kernel at all must not hold the core. */
#define REFUSALS_MAX 256

#define SOURCE_ROW(name) &source_##name,
static const struct source *const sources[] = { SOURCES(SOURCE_ROW) };

static void draw_clear(const struct fuzzer *f, struct draw *d)
{
    for (size_t i = 0; d->on && i < f->n_targets; i++)
        execution_free(d->on[i].first_run);
    free(d->on);
    check_free(d->check);
    case_free(d->drawn.c);
    *d = (struct draw){ 0 };
}

void round_clear(struct round *round)
{
    for (size_t i = 0; i < ROUND_MAX; i++)
        draw_clear(round->fuzzer, &round->draws[i]);
}

/* Tells the steering of the reduced cases that it has not heard of. */
static int learn_causes(struct store *store, struct fuzz_target *t, struct error *error)
{
    json_auto_t *rows = NULL;
    const int r = fuzzing_reproducers(store, t->name, &rows, error);
    size_t i;
    const json_t *row;
    json_array_foreach (rows, i, row) {
        const int64_t id = json_get_integer(row, "id");
        if (steering_knows(t->steering, id))
            continue;
        const struct traits traits = traits_of_cause(json_object_get(row, "cause"));
        steering_add_cause(t->steering, id, &traits,
                           json_is_true(json_object_get(row, "named")) ? WASTE_NAMED
                                                                       : WASTE_UNNAMED);
    }
    return MIN(r, 0);
}

/* Returns 1; or 0 if no source has a case. */
static int ask_sources(const struct round *round, struct fuzz_target *t, uint64_t seed,
                       struct draw *d, struct error *error)
{
    const struct fuzzer *f = round->fuzzer;
    AUTO_FREE const struct driver **takers = NULL;
    size_t n_takers = 0;
    for (const struct fuzz_target *other = f->targets; other < f->targets + f->n_targets; other++)
        if (other->driver && (!t || other == t))
            *PUSH(takers, n_takers) = other->driver;
    int r = 0;
    for (size_t i = 0; r == 0 && i < SOURCE_COUNT; i++) {
        const struct source_request request = { .store = round->store,
                                                .helpers = round->helpers,
                                                .driver = t ? t->driver : NULL,
                                                .takers = takers,
                                                .n_takers = n_takers,
                                                .seed = seed,
                                                .cursor = t ? &t->cursors[i] : NULL };
        d->source = sources[i];
        r = sources[i]->next(&request, &d->drawn, error);
    }
    return r;
}

/* These two return whether any driver wants the case. */

/* Those that have no outcome for it yet, so that a run that was cut short resumes. */
static int offer_to_all(const struct round *round, struct draw *d, struct error *error)
{
    struct fuzzer *f = round->fuzzer;
    struct case_record known = { 0 };
    int r = fuzzing_find(round->store, d->drawn.c, &known, error);
    bool wanted = false;
    for (size_t i = 0; r >= 0 && i < f->n_targets && !known.suspect; i++) {
        struct latest_outcome latest = { 0 };
        r = outcomes_latest(round->store, known.id, f->targets[i].build, &latest, error);
        d->on[i].wanted = f->targets[i].driver && !latest.id;
        wanted |= d->on[i].wanted;
        fuzzer_note_bug(f, latest.bug);
    }
    return r < 0 ? r : wanted;
}

static bool offer_to(const struct round *round, const struct fuzz_target *t, struct draw *d,
                     uint64_t seed, uint32_t refusals)
{
    AUTO_FREE char *refusal = driver_refusal(t->driver, d->drawn.c);
    struct random dice = { seed ^ (uint64_t)t->build << 48 ^ UINT64_C(1) << 63 };
    const double chance =
        pow(steering_chance(t->steering, &d->traits), 1 / (1 + refusals / REFUSALS_TO_SOFTEN));
    const bool wanted = !refusal && random_below(&dice, UINT16_MAX) < chance * UINT16_MAX;
    d->on[t - round->fuzzer->targets].wanted = wanted;
    return wanted;
}

/* Returns 1 if the case is to run. */
static int draw_one(const struct round *round, struct fuzz_target *t, uint64_t seed,
                    uint32_t refusals, struct draw *d, struct error *error)
{
    struct fuzzer *f = round->fuzzer;
    struct checker *checker = &round->helpers->checker;
    d->on = xcalloc(f->n_targets, sizeof *d->on);
    int r = ask_sources(round, t, seed, d, error);
    if (r <= 0)
        return r;
    r = d->source->kind == SOURCE_FAILING
            ? 0
            : check_source(checker, d->drawn.c, NULL, &d->check, error);
    if (r < 0)
        return r;
    if (d->check && d->check->tree)
        d->traits = traits_of_kernel(d->check->tree, d->drawn.features);
    r = t ? offer_to(round, t, d, seed, refusals) : offer_to_all(round, d, error);
    if (r <= 0)
        return r;

    const struct check_options usual = { .steps = STEPS_USUAL };
    if (!d->drawn.record.id)
        r = d->source->store
                ? d->source->store(round->store, &d->drawn, error)
                : cases_put(round->store, d->drawn.c, ORIGIN_GENERATED, 0, &d->drawn.record, error);
    if (r >= 0 && d->check)
        r = check_launches(checker, d->drawn.c, &usual, d->check, error);
    if (r >= 0 && d->check && d->check->answer != CHECK_VALID) {
        f->invalid++;
        log_warning("the checker does not vouch for %s: `bugctl check` says why", d->drawn.c->name);
    }
    return r < 0 ? r : 1;
}

int round_draw(struct round *round, struct fuzz_target *target, struct error *error)
{
    struct fuzzer *f = round->fuzzer;
    /* Little more than one program, so that steering soon hears what came of it. */
    const size_t wanted = target ? MIN(target->extra + 2, ROUND_MAX) : ROUND_MAX;
    int r = target ? learn_causes(round->store, target, error) : 0;
    for (uint32_t refusals = 0; r >= 0 && round->count < wanted && refusals < REFUSALS_MAX;) {
        const uint64_t seed = f->next_seed++;
        if (!target && seed > f->plan.last_seed)
            break;
        struct draw *d = &round->draws[round->count];
        r = draw_one(round, target, seed, refusals, d, error);
        if (r == 0)
            draw_clear(f, d);
        round->count += r > 0;
        refusals = r > 0 ? 0 : refusals + 1;
    }
    return MIN(r, 0);
}
