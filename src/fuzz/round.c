#include "fuzz/round.h"

#include <math.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/random.h"
#include "check/via.h"
#include "fuzz/corpus.h"
#include "fuzz/vetting.h"
#include "store/fuzzing.h"
#include "store/outcomes.h"

/* Steering counts half after this many refusals in a row, so that some kernel always gets by. */
#define REFUSALS_TO_SOFTEN 16.0
/* A source of which the driver takes nothing must not hold the core. */
#define DRAWING_MAX_MS 2000

void round_clear(struct round *round)
{
    for (size_t i = 0; i < ROUND_MAX; i++)
        draw_clear(&round->draws[i]);
    free(round->settings);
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
        struct traits traits = { 0 }, hidden_by = { 0 };
        traits_add_names(&traits, json_object_get(row, "cause"));
        traits_add_names(&traits, json_object_get(row, "settings"));
        traits_add_names(&hidden_by, json_object_get(row, "hidden_by"));
        /* Most kernels have a common construct, such as a loop, and few of those hit its bug. */
        const enum waste waste = !json_get_integer(row, "telling")             ? WASTE_NONE
                                 : json_is_true(json_object_get(row, "named")) ? WASTE_QUICK
                                                                               : WASTE_SLOW;
        steering_add_cause(t->steering, id, &traits, &hidden_by, waste);
    }
    return MIN(r, 0);
}

/* Returns 1; or 0 if it has no more. */
static int ask_source(const struct round *round, uint64_t seed, struct draw *d, struct error *error)
{
    struct fuzz_target *t = round->target;
    const struct source *source = sources[round->source];
    const struct fuzzer *f = round->fuzzer;
    AUTO_FREE const struct driver **takers = NULL;
    size_t n_takers = 0;
    for (const struct fuzz_target *other = f->targets; other < f->targets + f->n_targets; other++)
        if (other->driver && (!t || other == t))
            *PUSH(takers, n_takers) = other->driver;
    const struct source_request request = { .store = round->store,
                                            .helpers = round->helpers,
                                            .corpus = t ? t->corpus : NULL,
                                            .screen = t ? t->screen : NULL,
                                            .boot_id = round->boot_id,
                                            .driver = t ? t->driver : NULL,
                                            .takers = takers,
                                            .n_takers = n_takers,
                                            .seed = seed,
                                            .cursor = t ? &t->cursors[round->source] : NULL };
    *d = (struct draw){ .source = round->source,
                        .is_as_drawn = !round->settings,
                        .n_on = f->n_targets };
    d->on = xcalloc(d->n_on, sizeof *d->on);
    const int r = source->next(&request, &d->drawn, error);
    d->is_as_stored = d->drawn.record.id != 0;
    const int private =
        r > 0 && d->is_as_stored ? fuzzing_is_private(round->store, d->drawn.record.id, error) : 0;
    if (private < 0)
        return private;
    d->drawn.private |= private > 0;
    if (r > 0 && d->drawn.c && round->settings)
        d->drawn.c->settings = xstrdup(round->settings);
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

/* A small corpus gives the same mutant again and again. */
static int has_run(const struct round *round, const struct draw *d, struct error *error)
{
    struct case_record known = d->drawn.record;
    struct latest_outcome latest = { 0 };
    int r = known.id ? 0 : fuzzing_find(round->store, d->drawn.c, &known, error);
    if (r >= 0 && known.id)
        r = outcomes_latest(round->store, known.id, round->target->build, &latest, error);
    return r < 0 ? r : latest.id || known.suspect;
}

static int offer_to_one(const struct round *round, struct draw *d, struct error *error)
{
    const struct fuzz_target *t = round->target;
    AUTO_FREE char *refusal = driver_refusal(t->driver, d->drawn.c);
    const int r = refusal                                    ? 1
                  : sources[d->source]->kind == SOURCE_TRIED ? has_run(round, d, error)
                                                             : 0;
    d->on[t - round->fuzzer->targets].wanted = r == 0;
    return r < 0 ? r : r == 0;
}

static bool gets_by_steering(const struct round *round, const struct draw *d, uint64_t seed,
                             uint32_t refusals)
{
    const struct fuzz_target *t = round->target;
    if (!t || sources[d->source]->is_finite || d->is_as_stored)
        return true;
    struct random dice = { seed ^ (uint64_t)t->build << 48 ^ UINT64_C(1) << 63 };
    const double chance =
        pow(steering_chance(t->steering, &d->traits), 1 / (1 + refusals / REFUSALS_TO_SOFTEN));
    return random_below(&dice, UINT16_MAX) < chance * UINT16_MAX;
}

/* Returns 1 if it could be sent. Its parents stay behind, as they would go by the other route. */
static int send_via(const struct round *round, struct draw *d, struct error *error)
{
    struct checker *checker = &round->helpers->checker;
    const struct check_options options = { .steps = STEPS_TRIED };
    AUTO_CASE *sent = NULL;
    AUTO_CHECK *v = NULL;
    int r = check_launches(checker, d->drawn.c, &options, d->check, error);
    if (r < 0 || !vetting_is_clean(d->check))
        return r;
    r = via_translate(checker, round->fuzzer->via, d->drawn.c, d->check, &sent, error);
    if (r < 0)
        return r;
    if (sent->obstacle) {
        log_debug("%s: %s", sent->name, sent->obstacle);
        return 0;
    }
    r = check_source(checker, sent, NULL, &v, error);
    if (r < 0)
        return r;
    draw_replace(d, MOVE(sent), MOVE(v));
    case_free(MOVE(d->drawn.parent));
    case_free(MOVE(d->drawn.donor));
    d->drawn.keeps_meaning = false;
    return 1;
}

/* Returns 1 if the case is to run. */
static int vet(const struct round *round, struct draw *d, uint64_t seed, uint32_t refusals,
               struct error *error)
{
    struct checker *checker = &round->helpers->checker;
    const struct language *via = round->fuzzer->via;
    const enum source_kind kind = sources[d->source]->kind;
    int r = kind == SOURCE_FAILING ? 0 : check_source(checker, d->drawn.c, NULL, &d->check, error);
    if (r < 0)
        return r;
    if (d->check && d->check->tree)
        d->traits = traits_of_kernel(d->check->tree, d->drawn.features);
    traits_add_words(&d->traits, d->drawn.c->settings);
    traits_add_words(&d->traits, d->drawn.c->options);
    r = gets_by_steering(round, d, seed, refusals);
    if (r > 0 && d->check && via && via != d->drawn.c->language)
        r = send_via(round, d, error);
    if (r > 0)
        r = round->target ? offer_to_one(round, d, error) : offer_to_all(round, d, error);
    if (r <= 0 || !d->check)
        return r;

    const struct kernel_case *c = d->drawn.c;
    const struct check_options options = { .steps =
                                               kind == SOURCE_TRIED ? STEPS_TRIED : STEPS_USUAL };
    r = check_launches(checker, c, &options, d->check, error);
    if (r < 0)
        return r;
    if (via && d->check->answer != CHECK_VALID)
        return 0;
    if (kind == SOURCE_TRIED)
        return d->is_as_stored ? d->check->answer == CHECK_VALID : vetting_is_telling(d->check, c);
    if (d->check->answer != CHECK_VALID) {
        round->fuzzer->invalid++;
        log_warning("the checker does not vouch for %s: `bugctl check` says why", c->name);
    }
    return 1;
}

static int draw_cases(struct round *round, size_t wanted, struct error *error)
{
    struct fuzzer *f = round->fuzzer;
    struct fuzz_target *t = round->target;
    const uint64_t end_ms = clock_ms() + DRAWING_MAX_MS;
    for (uint32_t refusals = 0; round->count < wanted && clock_ms() < end_ms;) {
        const uint64_t seed = f->next_seed++, start_ms = clock_ms();
        if (!t && seed > f->plan.last_seed)
            break;
        struct draw *d = &round->draws[round->count];
        int r = ask_source(round, seed, d, error);
        if (r == 0 && t)
            fuzzer_note_dry(f, t, round->source);
        if (r <= 0)
            return r;
        round->screened += d->drawn.screened;
        f->kernels += d->drawn.screened;
        r = d->drawn.c ? vet(round, d, seed, refusals, error) : 0;
        if (r < 0)
            return r;
        round->count += r > 0;
        refusals = r > 0 ? 0 : refusals + 1;
        if (r == 0 && t) {
            round->discarded += !d->is_as_stored && !d->drawn.screened;
            corpus_charge(t->corpus, d->drawn.parent_id, clock_ms() - start_ms);
        }
        if (r == 0)
            draw_clear(d);
    }
    return 0;
}

int round_draw(struct round *round, struct error *error)
{
    struct fuzzer *f = round->fuzzer;
    struct fuzz_target *t = round->target;
    round->source = t ? fuzzer_choose_source(f, t) : SOURCE_seeds;
    if (!t)
        return draw_cases(round, ROUND_MAX, error);
    if (fuzzer_release(f, t, round->draws)) {
        round->source = round->draws[round->count++].source;
        return 0;
    }
    if (round->source == SOURCE_COUNT)
        return 0;
    const struct source *source = sources[round->source];
    if (source->kind != SOURCE_FAILING && !source->is_finite)
        round->settings = fuzzer_choose_settings(f, t);
    int r = learn_causes(round->store, t, error);
    if (r >= 0 && source->kind == SOURCE_TRIED)
        r = corpus_refresh(t->corpus, round->store, &f->files, error);
    /* Little more than one program, so that steering soon hears what came of it. */
    return r < 0 ? r : draw_cases(round, MIN(t->extra + 2, ROUND_MAX), error);
}
