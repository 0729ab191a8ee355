#include "fuzz/sift.h"

#include <math.h>

#include "base/log.h"
#include "base/random.h"
#include "base/stop.h"
#include "blame/cure.h"
#include "driver/stacks/settings.h"
#include "fuzz/triggers.h"
#include "fuzz/vetting.h"
#include "store/fuzzing.h"

/*
 * One look can be that of several causes. So one such failure in this many is followed, to the
 * power of the number that have been reduced already.
 */
#define ODDS_IF_TAKING_OUT_CURES 16.0
#define ODDS_BY_CONSTRUCT 3.0
/* A signature is certain, and a hit only costs a run. Up to so many quick ones are all counted. */
#define HITS_COUNTED 4.0
enum { SLOW_HIT_MS = 1000, SWITCHES_TRIED = 3, RUNS_TO_PASS = 3 };

struct sifting {
    const struct round *round;
    const struct driver *driver;
    struct draw *d;
    struct failure failure;
    uint32_t run_ms;
    json_t *causes; /* as fuzzing_reproducers gives them */
    struct random dice;
};

static void sifting_clear(struct sifting *s)
{
    failure_clear(&s->failure);
    json_decref(s->causes);
}

static enum sifted by_chance(struct sifting *s, double chance)
{
    return random_below(&s->dice, UINT32_MAX) < chance * UINT32_MAX ? SIFTED_NEW : SIFTED_REPEAT;
}

/* Wrong code may as well crash as give a wrong value. */
static bool is_wrong_code(const struct failure *f)
{
    return !f->signature && (f->outcome == OUTCOME_WRONG || f->outcome == OUTCOME_CRASH);
}

static enum response try_run(const struct sifting *s, const struct kernel_case *c, struct check *v,
                             struct job job)
{
    struct helpers *helpers = s->round->helpers;
    AUTO_EXECUTION *e = NULL;
    job.c = c;
    job.deadline_ms = FIRST_RUN_MS;
    if (!v || !vetting_lets_run(v, s->driver) ||
        pool_run(helpers->pool, s->driver, &job, &e, NULL) < 0 || e->outcome == OUTCOME_SKIP)
        return RESPONSE_OTHER;
    if (e->outcome == OUTCOME_PASS &&
        (!v->execution || vetting_admits(helpers, s->driver, c, v, e)))
        return RESPONSE_CURED;
    AUTO_FAILURE seen = failure_of(e, NULL);
    return failure_likeness(&s->failure, &seen) == LIKENESS_SAME ||
                   (is_wrong_code(&s->failure) && is_wrong_code(&seen))
               ? RESPONSE_FAILS
               : RESPONSE_OTHER;
}

/* A failure may come and go. */
static enum response try_often(const struct sifting *s, const struct kernel_case *c,
                               struct check *v)
{
    enum response response = RESPONSE_CURED;
    for (uint32_t run = 0; run < RUNS_TO_PASS && response == RESPONSE_CURED; run++)
        response = try_run(s, c, v, (struct job){ 0 });
    return response;
}

/* NULL unless it is clean. */
static struct check *check_another(const struct sifting *s, const struct kernel_case *c)
{
    struct checker *checker = &s->round->helpers->checker;
    const struct check_options options = { .steps = STEPS_TRIED };
    AUTO_CHECK *v = NULL;
    return c && check_whole(checker, c, &options, &v, NULL) == 0 && vetting_is_clean(v) ? MOVE(v)
                                                                                        : NULL;
}

/* So that a bug that needs none is the same bug under all. */
static void drop_needless_settings(const struct sifting *s)
{
    struct kernel_case *c = s->d->drawn.c;
    AUTO_STRINGS settings = { 0 };
    strings_split(&settings, c->settings, " ");
    for (size_t i = 0; i < settings.count; i++) {
        AUTO_FREE char *before = c->settings;
        c->settings = settings_without(before, settings.items[i]);
        const enum response response = try_often(s, c, s->d->check);
        if (response != RESPONSE_FAILS) {
            free(c->settings);
            c->settings = MOVE(before);
        }
        log_debug("%s %s %s", c->name, response == RESPONSE_FAILS ? "fails without" : "needs",
                  settings.items[i]);
    }
}

static bool has_known_trigger(const struct sifting *s, const struct tree *tree)
{
    size_t i;
    const json_t *row;
    json_array_foreach (s->causes, i, row)
        if (tree && triggers_are_in(tree, json_object_get(row, "cause")))
            return true;
    return false;
}

static void note_contradiction(const struct sifting *s, const struct kernel_case *parent,
                               const struct check *v)
{
    struct draw *d = s->d;
    if (!d->drawn.keeps_meaning || !vetting_agrees(d->check, d->drawn.c, v, parent))
        return;
    d->equivalence =
        xasprintf("%s gets a kernel right that must give the same results. This was made "
                  "from that with %s.",
                  s->driver->name, d->drawn.changes);
    strings_add(&d->drawn.c->notes, d->equivalence);
}

/* If the case fails as it was written, its own turn would find that bug a second time. */
static bool take_as_stored(const struct sifting *s, int64_t id)
{
    AUTO_CASE *c = NULL;
    struct case_record record;
    struct error why;
    if (!id || cases_get(s->round->store, id, &c, &record, &why) < 0)
        return false;
    AUTO_CHECK *v = check_another(s, c);
    if (try_run(s, c, v, (struct job){ 0 }) != RESPONSE_FAILS)
        return false;
    draw_replace(s->d, MOVE(c), MOVE(v));
    s->d->drawn.record = record;
    s->d->is_as_stored = true;
    return true;
}

/* A parent that fails alike is the find, unless it has been one already. */
static int ask_parent(struct sifting *s, const struct kernel_case *given, int64_t id,
                      struct error *error)
{
    struct draw *d = s->d;
    AUTO_CASE *parent = case_copy(given);
    parent->settings = xstrdup(d->drawn.c->settings);
    AUTO_CHECK *v = check_another(s, parent);
    const int known = fuzzing_has_failed(s->round->store, s->driver->name, id, parent, error);
    if (known < 0)
        return known;
    enum response response = try_often(s, parent, v);
    /* Wrong code that is known passes only by luck, unless a setting hides it. */
    if (response == RESPONSE_CURED && known && !parent->settings && is_wrong_code(&s->failure))
        response = RESPONSE_FAILS;
    if (response == RESPONSE_CURED)
        note_contradiction(s, parent, v);
    if (response != RESPONSE_FAILS)
        return SIFTED_NEW;
    if (known)
        return has_known_trigger(s, v->tree) && !has_known_trigger(s, d->check->tree)
                   ? SIFTED_NEW
                   : SIFTED_REPEAT;
    d->source = id ? SOURCE_cases : SOURCE_seeds;
    if (take_as_stored(s, id))
        return SIFTED_NEW;
    draw_replace(d, MOVE(parent), MOVE(v));
    drop_needless_settings(s);
    return SIFTED_NEW;
}

/* Whether the known cause could be behind this failure at all. */
static bool is_suspect(const struct sifting *s, const json_t *row)
{
    const json_t *needed = json_object_get(row, "settings");
    for (size_t i = 0; i < json_array_size(needed); i++)
        if (!str_has_word(s->d->drawn.c->settings, json_string_value(json_array_get(needed, i))))
            return false;
    return !json_is_true(json_object_get(row, "named")) &&
           triggers_are_in(s->d->check->tree, json_object_get(row, "cause"));
}

static bool is_telling(const json_t *row)
{
    return json_get_integer(row, "telling") != 0;
}

/* If it fails without them too, it goes on without, so that its reduction cannot slide to them. */
static enum sifted take_out_triggers(struct sifting *s)
{
    struct draw *d = s->d;
    json_auto_t *names = json_array();
    double reduced = 0;
    size_t i;
    const json_t *row;
    json_array_foreach (s->causes, i, row) {
        if (is_telling(row) && is_suspect(s, row) &&
            triggers_can_go(d->check->tree, json_object_get(row, "cause"))) {
            json_array_extend(names, json_object_get(row, "cause"));
            reduced = MAX(reduced, (double)json_get_integer(row, "reduced"));
        }
    }
    struct candidate view = { .c = d->drawn.c, .check = d->check };
    AUTO_CASE *defused = reduced > 0 ? triggers_take_out(&view, names) : NULL;
    free(view.ids);
    AUTO_CHECK *v = check_another(s, defused);
    const enum response response = try_run(s, defused, v, (struct job){ 0 });
    if (response == RESPONSE_CURED)
        return by_chance(s, pow(ODDS_IF_TAKING_OUT_CURES, -reduced));
    if (response == RESPONSE_FAILS && !d->equivalence)
        draw_replace(d, MOVE(defused), MOVE(v));
    return SIFTED_NEW;
}

/* A construct that most kernels have, with a switch that cures most bugs, says nothing. */
static enum sifted try_switches(struct sifting *s)
{
    AUTO_STRINGS tried = { 0 };
    AUTO_STRINGS cures = { 0 };
    double odds = 1;
    size_t i;
    const json_t *row;
    json_array_foreach (s->causes, i, row) {
        const char *cure = json_get_text(row, "avoided_by");
        if (!strings_has(&s->driver->switches, cure))
            cure = str_eq(cure, UNOPTIMISED) && is_telling(row) ? cure : NULL;
        if (!is_suspect(s, row) || (!cure && !is_telling(row)))
            continue;
        if (cure && !strings_has(&tried, cure) && tried.count < SWITCHES_TRIED) {
            strings_add(&tried, cure);
            if (try_run(s, s->d->drawn.c, s->d->check, cure_job(cure)) == RESPONSE_CURED)
                strings_add(&cures, cure);
        }
        if (!cure || strings_has(&cures, cure))
            odds *= pow(ODDS_BY_CONSTRUCT, (double)json_get_integer(row, "reduced"));
    }
    return by_chance(s, 1 / odds);
}

static int sift_failure(struct sifting *s, struct error *error)
{
    struct source_case *drawn = &s->d->drawn;
    const struct failure *f = &s->failure;
    const int64_t hits =
        f->signature ? fuzzing_count_hits(s->round->store, s->driver->name, f->signature) : 0;
    const double worth = HITS_COUNTED * (s->run_ms < SLOW_HIT_MS);
    if (hits > 0 && by_chance(s, worth / (double)hits) == SIFTED_REPEAT)
        return SIFTED_REPEAT;
    drop_needless_settings(s);
    if (drawn->c->settings &&
        (f->outcome == OUTCOME_BUILD_ERROR || f->outcome == OUTCOME_API_ERROR))
        return SIFTED_REFUSAL;
    if (hits > 0 || (f->signature && !drawn->keeps_meaning))
        return SIFTED_NEW;

    int r = fuzzing_reproducers(s->round->store, s->driver->name, &s->causes, error);
    const size_t source = s->d->source;
    r = r < 0           ? r
        : drawn->parent ? ask_parent(s, drawn->parent, drawn->parent_id, error)
                        : SIFTED_NEW;
    if (r == SIFTED_NEW && drawn->donor && s->d->source == source)
        r = ask_parent(s, drawn->donor, drawn->donor_id, error);
    if (r != SIFTED_NEW || s->d->is_as_stored || !is_wrong_code(f) || !s->d->check->tree)
        return r;
    r = take_out_triggers(s);
    return r == SIFTED_NEW ? (int)try_switches(s) : r;
}

int sift(const struct round *round, struct draw *d, struct error *error)
{
    const struct fuzz_target *t = round->target;
    const struct execution *e = d->on[t - round->fuzzer->targets].first_run;
    AUTO(sifting_clear)
    struct sifting s = { .round = round,
                         .driver = t->driver,
                         .d = d,
                         .failure = failure_of(e, NULL),
                         .run_ms = e->total_ms,
                         .dice = { round->fuzzer->next_seed++ } };
    const int r = sift_failure(&s, error);
    log_debug("%s on %s: %s, %s", t->name, d->drawn.c->name, outcome_name(s.failure.outcome),
              r == SIFTED_NEW ? "to be judged" : "passed over");
    return stop_requested() ? FAIL(error, ECANCELED, "stopped") : r;
}
