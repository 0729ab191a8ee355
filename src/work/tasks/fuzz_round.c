#include "work/tasks/fuzz_round.h"

#include "base/clock.h"
#include "base/log.h"
#include "check/bounds.h"
#include "fuzz/corpus.h"
#include "fuzz/first_runs.h"
#include "fuzz/lone.h"
#include "fuzz/progress.h"
#include "fuzz/sift.h"
#include "fuzz/vetting.h"
#include "store/fuzzing.h"

/* A first run's failure that the judge cannot see in this many runs is let go. */
enum { RUNS_TO_CLEAR = 3, HANG_COST_MS = DEADLINE_DEFAULT_MS + DEADLINE_RETRY_MS };
/* What a failure costs before it is known to be a repeat: some workers, and so many runs. */
enum { FAILURE_COST_MS = 1000, FAILURE_RUNS = 4 };

struct session {
    struct tester *tester;
    struct round *round;
    struct yield (*yields)[SOURCE_COUNT]; /* for each target */
    bool has_new_bug;                     /* that only its reduction can name */
    bool is_lone;                         /* the last judgement lacked only a second opinion */
};

/*
 * If a device takes the machine down, the next start names the case that it had in hand. No seed
 * brings a mutant back, so its text is kept until it has passed.
 */
static int mark_running(const struct session *s, struct draw *d, struct error *error)
{
    struct store *store = s->tester->store;
    struct case_record same;
    int r = draw_store(d, store, error);
    if (r >= 0 && draw_has_no_seed(d))
        r = cases_put(store, d->drawn.c, ORIGIN_GENERATED, d->drawn.record.id, &same, error);
    return r < 0 ? r : cases_set_running(store, d->drawn.record.id, s->tester->boot_id, error);
}

static int unmark(const struct session *s, int64_t id, int result, struct error *error)
{
    const int r = cases_set_running(s->tester->store, id, NULL, result < 0 ? NULL : error);
    return result < 0 || r >= 0 ? result : r;
}

static int run_first(const struct session *s, size_t target, struct error *error)
{
    struct round *round = s->round;
    const struct driver *driver = round->fuzzer->targets[target].driver;
    const size_t marked = driver && driver->hardware ? round->count : 0;
    int r = 0;
    for (struct draw *d = round->draws; r >= 0 && d < round->draws + marked; d++)
        r = d->on[target].wanted ? mark_running(s, d, error) : 0;
    if (r >= 0)
        r = first_runs_make(round, target, error);
    for (const struct draw *d = round->draws; d < round->draws + marked; d++)
        r = unmark(s, d->drawn.record.id, r, error);
    return r;
}

/* What a first run looked like. That decides only how much time the judge is given for it. */
enum sign { SIGN_NONE, SIGN_QUIET, SIGN_KNOWN_BUG, SIGN_HANG, SIGN_OTHER };

static bool is_quiet(const struct round *round, const struct draw *d, const struct execution *e)
{
    if (e->outcome == OUTCOME_SKIP || !d->check->execution)
        return !outcome_is_failure(e->outcome);
    return round->target
               ? vetting_admits(round->helpers, round->target->driver, d->drawn.c, d->check, e)
               : bounds_admit(d->check, d->drawn.c, e);
}

static enum sign sign_of(const struct round *round, const struct draw *d, size_t target)
{
    const struct execution *e = d->on[target].first_run;
    if (!d->on[target].wanted)
        return SIGN_NONE;
    if (!e)
        return SIGN_OTHER;
    if (is_quiet(round, d, e))
        return SIGN_QUIET;
    if (e->outcome == OUTCOME_HANG)
        return SIGN_HANG;
    AUTO_FAILURE failure = failure_of(e, NULL);
    const char *driver = round->fuzzer->targets[target].name;
    return failure.signature && fuzzing_count_hits(round->store, driver, failure.signature) > 0
               ? SIGN_KNOWN_BUG
               : SIGN_OTHER;
}

static void learn(struct session *s, size_t target, const struct draw *d, enum sign sign,
                  const struct result *result)
{
    const bool failed = result->verdict == VERDICT_DRIVER_BUG;
    s->yields[target][d->source].failures += failed;
    s->has_new_bug |= failed && !result->failure.signature;
    s->is_lone = result->lacks_second_opinion;
    if (!d->check || (sign == SIGN_QUIET && result->outcome == OUTCOME_SKIP))
        return;
    s->yields[target][s->round->source].kernels++;
    const enum waste waste = sign == SIGN_HANG              ? WASTE_SLOW
                             : failed || sign != SIGN_QUIET ? WASTE_QUICK
                                                            : WASTE_NONE;
    /* Those are mostly there because they once failed, and say nothing of other kernels. */
    if (!d->is_as_stored)
        steering_learn(s->round->fuzzer->targets[target].steering, &d->traits, waste);
}

/* Judges the case on the drivers with this sign. Quiet ones go with the others, as references. */
static int judge_alike(struct session *s, struct draw *d, const enum sign *signs, enum sign sign,
                       struct error *error)
{
    struct fuzzer *f = s->round->fuzzer;
    AUTO_STRINGS drivers = { 0 };
    AUTO_FREE struct first_run *runs = xcalloc(f->n_targets, sizeof *runs);
    bool quiet = true;
    for (size_t i = 0; i < f->n_targets; i++) {
        if (signs[i] != sign && !(signs[i] == SIGN_QUIET && sign == SIGN_OTHER))
            continue;
        quiet &= signs[i] == SIGN_QUIET;
        runs[drivers.count] = (struct first_run){ f->targets[i].driver, MOVE(d->on[i].first_run) };
        strings_add(&drivers, f->targets[i].name);
    }
    if (!drivers.count)
        return 0;

    const bool known = sign == SIGN_KNOWN_BUG;
    const struct tester_job job = {
        .c = d->drawn.c,
        .record = d->drawn.record,
        .options = { .under_test = &drivers,
                     .min_runs = sign == SIGN_OTHER ? RUNS_TO_CLEAR : 1,
                     .confirming = known,
                     .skips_rate = known,
                     .check = d->check,
                     .first_runs = runs,
                     .n_first_runs = drivers.count,
                     .skips_hangs = !fuzzer_affords_hang(f, HANG_COST_MS) },
        .alone = known,
        .has_run = quiet,
    };
    const uint64_t start_ms = clock_ms();
    AUTO_TESTER_ANSWER answer = { 0 };
    int r = quiet ? 0
                  : fuzzing_set_source(s->tester->store, job.record.id, sources[d->source]->name,
                                       d->equivalence, error);
    if (r >= 0)
        r = tester_judge(s->tester, &job, &answer, error);
    f->hang_ms += sign == SIGN_HANG ? clock_ms() - start_ms : 0;
    for (size_t i = 0; i < answer.bugs.count; i++)
        fuzzer_note_bug(f, answer.bugs.items[i]);
    for (size_t i = 0; i < f->n_targets; i++) {
        const struct result *result = judgement_result(answer.judgement, f->targets[i].driver);
        if (result)
            learn(s, i, d, signs[i], result);
        if (r >= 0 && result && result->verdict == VERDICT_OK && draw_has_no_seed(d) &&
            result->driver->hardware)
            r = fuzzing_forget_text(s->tester->store, job.record.id, error);
    }
    for (size_t i = 0; i < drivers.count; i++)
        execution_free(runs[i].execution);
    return r;
}

/* Every run of a hang takes its deadline, and would hang a device that other people use. */
static bool is_to_be_sifted(const struct round *round, const struct draw *d, size_t target,
                            enum sign sign)
{
    if (sign == SIGN_QUIET || d->is_as_stored || !d->on[target].first_run ||
        round->fuzzer->plan.builtins)
        return false;
    return sign != SIGN_HANG ||
           (!round->target->driver->hardware && fuzzer_affords_hang(round->fuzzer, HANG_COST_MS));
}

static int sift_marked(const struct session *s, struct draw *d, struct error *error)
{
    if (!s->round->target->driver->hardware)
        return sift(s->round, d, error);
    const int r = mark_running(s, d, error);
    const int64_t id = d->drawn.record.id;
    return r < 0 ? r : unmark(s, id, sift(s->round, d, error), error);
}

/* Returns 1 if the draw goes on to the judge. */
static int screen(struct session *s, struct draw *d, enum sign sign, struct error *error)
{
    struct round *round = s->round;
    struct fuzz_target *t = round->target;
    const size_t target = (size_t)(t - round->fuzzer->targets);
    const struct execution *e = d->on[target].first_run;
    if (e && sign != SIGN_QUIET) {
        const uint64_t wasted_ms = FAILURE_COST_MS + (uint64_t)FAILURE_RUNS * e->total_ms;
        corpus_charge(t->corpus, d->drawn.parent_id, wasted_ms);
        corpus_charge(t->corpus, d->drawn.donor_id, wasted_ms);
    }
    if (!is_to_be_sifted(round, d, target, sign))
        return 1;
    if (sign == SIGN_OTHER && s->has_new_bug) {
        fuzzer_hold(round->fuzzer, t, d);
        return 0;
    }
    const int r = sift_marked(s, d, error);
    if (r < 0 || r == SIFTED_NEW)
        return r < 0 ? r : 1;
    round->fuzzer->kernels++;
    s->yields[target][round->source].kernels++;
    s->yields[target][round->source].repeats += r == SIFTED_REPEAT;
    steering_learn(t->steering, &d->traits, WASTE_QUICK);
    return 0;
}

static int judge_reduced(struct session *s, struct draw *d, const enum sign *signs,
                         struct error *error)
{
    const int r = draw_store(d, s->round->store, error);
    return r < 0 ? r : judge_alike(s, d, signs, SIGN_OTHER, error);
}

static int settle(struct session *s, struct draw *d, struct error *error)
{
    struct round *round = s->round;
    struct fuzzer *f = round->fuzzer;
    AUTO_FREE enum sign *signs = xcalloc(f->n_targets, sizeof *signs);
    for (size_t i = 0; i < f->n_targets; i++)
        signs[i] = sign_of(round, d, i);
    int r = round->target ? screen(s, d, signs[round->target - f->targets], error) : 1;
    if (r <= 0)
        return r;
    r = draw_store(d, round->store, error);
    for (enum sign sign = SIGN_KNOWN_BUG; r >= 0 && sign <= SIGN_OTHER; sign++)
        r = judge_alike(s, d, signs, sign, error);
    if (r >= 0 && round->target && s->is_lone && d->check && lone_reduce(round, d))
        r = judge_reduced(s, d, signs, error);
    s->is_lone = false;
    f->kernels += r >= 0 && d->check;
    return r;
}

/* A range of seeds is for all drivers, which share its time. */
static int count(const struct session *s, uint64_t ms, struct error *error)
{
    const struct round *round = s->round;
    struct fuzzer *f = round->fuzzer;
    int r = 0;
    for (size_t i = 0; round->source < SOURCE_COUNT && i < f->n_targets; i++) {
        if (round->target ? round->target != &f->targets[i] : !f->targets[i].driver)
            continue;
        s->yields[i][round->source].ms = round->target ? ms : ms / f->n_targets;
        s->yields[i][round->source].discarded = round->discarded;
        s->yields[i][round->source].kernels += round->screened;
        for (size_t k = 0; r >= 0 && k < SOURCE_COUNT; k++)
            if (s->yields[i][k].failures > 0 ||
                (k == round->source && round->count + round->discarded + round->screened > 0))
                r = progress_count(f, round->store, f->targets[i].name, k, &s->yields[i][k], error);
    }
    return r;
}

int fuzz_round_run(struct tester *tester, struct round *round, struct error *error)
{
    struct fuzzer *f = round->fuzzer;
    AUTO_FREE void *yields = xcalloc(f->n_targets * SOURCE_COUNT, sizeof(struct yield));
    struct session s = { .tester = tester, .round = round, .yields = yields };
    const uint64_t start_ms = clock_ms();
    int r = round_draw(round, error);
    const uint64_t drawn_ms = clock_ms();
    for (size_t i = 0; r >= 0 && i < f->n_targets; i++)
        r = run_first(&s, i, error);
    const uint64_t run_ms = clock_ms();
    for (size_t i = 0; r >= 0 && i < round->count; i++)
        r = settle(&s, &round->draws[i], error);
    if (round->count > 0)
        log_debug("a round of %zu from %s%s%s: %u ms drawing, %u running, %u judging", round->count,
                  sources[round->source]->name, round->settings ? " with " : "",
                  round->settings ?: "", (uint32_t)(drawn_ms - start_ms),
                  (uint32_t)(run_ms - drawn_ms), (uint32_t)(clock_ms() - run_ms));
    const int counted = count(&s, clock_ms() - start_ms, r < 0 ? NULL : error);
    return r < 0 ? r : counted;
}
