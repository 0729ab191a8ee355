/* A round of fuzzing: draws a few cases, gives each a first run, and has the judge look at that. */
#include "base/clock.h"
#include "base/log.h"
#include "check/bounds.h"
#include "fuzz/first_runs.h"
#include "store/fuzzing.h"
#include "work/work.h"

/* A spell is long enough to be worth starting the workers for. */
enum { SPELL_MS = 30000, REST_MS = 10000, CASES_KEPT = 100000, PRUNE_EVERY_ROUNDS = 256 };
/* A first run's failure that the judge cannot see in this many runs is let go. */
enum { RUNS_TO_CLEAR = 3 };

struct fuzzing {
    uint64_t due_ms; /* the service's next spell */
    size_t rounds;
};

static int begin(struct work *work, const struct fuzz_plan *plan, struct error *error)
{
    const struct tester *tester = work->tester;
    const char *missing = tester->helpers->checker.missing;
    if (missing)
        return FAIL(error, ENOPKG, "fuzzing needs the checker: %s", missing);
    if (!tester->under_test.count)
        return FAIL(error, ENOPKG, "there is no driver to fuzz; `bugctl doctor` says why");
    work->fuzzer.jobs = work->jobs;
    return fuzzer_start(&work->fuzzer, plan, error);
}

/* The rest that a spell earns is in proportion to it, its reductions included. */
static void end_spell(struct work *work, struct fuzzing *fuzzing)
{
    const uint64_t start = work->fuzzer.started_ms;
    const uint32_t percent = work->tester->config->daemon.fuzz_cpu;
    if (start && percent)
        fuzzing->due_ms = start + (clock_ms() - start) * 100 / percent;
    fuzzer_stop(&work->fuzzer);
}

static int start(struct work *work, void *state, struct error *error)
{
    const struct tester *tester = work->tester;
    fuzzer_set_drivers(&work->fuzzer, tester->helpers->pool, tester->builds, &tester->under_test);
    if (work->plan.purpose == FOR_SERVICE) {
        end_spell(work, state);
        return 0;
    }
    const struct fuzz_plan *plan = &work->plan.fuzz;
    AUTO_FREE char *names = strings_join(&tester->under_test, ", ");
    if (*names)
        log_info("fuzzing %s into %s%s", names, store_dir(work->store),
                 plan->has_seeds || plan->end_ms ? "" : "; Ctrl-C ends it");
    return begin(work, plan, error);
}

static void change_spell(struct work *work, struct fuzzing *fuzzing)
{
    const struct daemon_config *config = &work->tester->config->daemon;
    struct error error;
    end_spell(work, fuzzing);
    if (!config->fuzz_cpu || clock_ms() < fuzzing->due_ms ||
        begin(work, &(struct fuzz_plan){ .draw_ms = SPELL_MS }, &error) >= 0)
        return;
    log_warning("%s", error.message);
    fuzzing->due_ms = clock_ms() + (uint64_t)config->interval_s * 1000;
}

static int next(struct work *work, void *state, struct task *task, struct error *error)
{
    struct fuzzing *fuzzing = state;
    struct fuzzer *f = &work->fuzzer;
    if (work->plan.purpose == FOR_SERVICE && work->idle && !fuzzer_draws(f))
        change_spell(work, fuzzing);
    if (!fuzzer_draws(f))
        return 0;
    const int r = f->plan.has_seeds ? 1 : fuzzer_choose(f, work->store, &task->target, error);
    task->number = r > 0 ? fuzzing->rounds++ : 0;
    return r;
}

/* If a device takes the machine down, the next start names the cases that it had in hand. */
static int mark_running(const struct round *round, size_t target, const char *boot_id,
                        struct error *error)
{
    int r = 0;
    for (const struct draw *d = round->draws; r >= 0 && d < round->draws + round->count; d++)
        if (d->on[target].wanted && round->fuzzer->targets[target].driver->hardware)
            r = cases_set_running(round->store, d->drawn.record.id, boot_id, error);
    return r;
}

static int run_marked(struct work *work, struct round *round, size_t target, struct error *error)
{
    int r = mark_running(round, target, work->tester->boot_id, error);
    if (r < 0)
        return r;
    r = first_runs_make(round, target, error);
    const int unmarked = mark_running(round, target, NULL, r < 0 ? NULL : error);
    return r < 0 ? r : unmarked;
}

/* What a first run looked like. That decides only how much time the judge is given for it. */
enum sign { SIGN_NONE, SIGN_QUIET, SIGN_KNOWN_BUG, SIGN_HANG, SIGN_OTHER };

static enum sign sign_of(struct work *work, const struct draw *d, size_t target)
{
    const struct execution *e = d->on[target].first_run;
    if (!d->on[target].wanted)
        return SIGN_NONE;
    if (!e)
        return SIGN_OTHER;
    if (e->outcome == OUTCOME_SKIP || (d->check && bounds_admit(d->check, d->drawn.c, e)))
        return SIGN_QUIET;
    if (e->outcome == OUTCOME_HANG)
        return SIGN_HANG;
    AUTO_FAILURE failure = failure_of(e, NULL);
    const char *driver = work->fuzzer.targets[target].name;
    return failure.signature && fuzzing_knows_key(work->store, driver, failure.signature)
               ? SIGN_KNOWN_BUG
               : SIGN_OTHER;
}

static void learn(struct fuzz_target *t, const struct draw *d, enum sign sign,
                  const struct result *result)
{
    if (!result || d->source->kind == SOURCE_FAILING ||
        (sign == SIGN_QUIET && result->outcome == OUTCOME_SKIP))
        return;
    const bool failed = result->verdict == VERDICT_DRIVER_BUG;
    t->kernels++;
    t->failures += failed;
    enum waste waste = failed || sign != SIGN_QUIET ? WASTE_NAMED : WASTE_NONE;
    if (sign == SIGN_HANG || (failed && !result->failure.signature))
        waste = WASTE_UNNAMED;
    steering_learn(t->steering, &d->traits, waste);
}

/* Judges the case on the drivers with this sign. Quiet ones go with the others, as references. */
static int judge_alike(struct work *work, struct draw *d, const enum sign *signs, enum sign sign,
                       struct error *error)
{
    struct fuzzer *f = &work->fuzzer;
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
                     .skips_hangs =
                         !fuzzer_affords_hang(f, DEADLINE_DEFAULT_MS + DEADLINE_RETRY_MS) },
        .alone = known,
        .has_run = quiet,
    };
    const uint64_t start_ms = clock_ms();
    AUTO_TESTER_ANSWER answer = { 0 };
    const int r = tester_judge(work->tester, &job, &answer, error);
    f->hang_ms += sign == SIGN_HANG ? clock_ms() - start_ms : 0;
    for (size_t i = 0; i < answer.bugs.count; i++)
        fuzzer_note_bug(f, answer.bugs.items[i]);
    for (size_t i = 0; i < f->n_targets; i++)
        learn(&f->targets[i], d, signs[i],
              judgement_result(answer.judgement, f->targets[i].driver));
    for (size_t i = 0; i < drivers.count; i++)
        execution_free(runs[i].execution);
    return r;
}

static int run_round(struct work *work, struct fuzz_target *target, struct error *error)
{
    struct fuzzer *f = &work->fuzzer;
    AUTO(round_clear)
    struct round round = { .fuzzer = f, .store = work->store, .helpers = work->tester->helpers };
    int r = round_draw(&round, target, error);
    for (size_t i = 0; r >= 0 && i < f->n_targets; i++)
        r = run_marked(work, &round, i, error);
    for (struct draw *d = round.draws; r >= 0 && d < round.draws + round.count; d++) {
        AUTO_FREE enum sign *signs = xcalloc(f->n_targets, sizeof *signs);
        for (size_t i = 0; i < f->n_targets; i++)
            signs[i] = sign_of(work, d, i);
        for (enum sign sign = SIGN_KNOWN_BUG; r >= 0 && sign <= SIGN_OTHER; sign++)
            r = judge_alike(work, d, signs, sign, error);
        f->kernels += r >= 0 && d->source->kind != SOURCE_FAILING;
    }
    return r;
}

static int run(struct work *work, void *state, const struct task *task, struct error *error)
{
    (void)state;
    const uint64_t start_ms = clock_ms();
    const json_int_t kernels = work->fuzzer.kernels;
    const json_int_t seconds = (json_int_t)(fuzzer_elapsed_ms(&work->fuzzer) / 1000);
    work_tell(work, "fuzzing", json_pack("{s:I, s:I}", "kernels", kernels, "seconds", seconds),
              "fuzzing: %lld kernels in %lld s", kernels, seconds);
    int r = task->number % PRUNE_EVERY_ROUNDS ? 0 : fuzzing_prune(work->store, CASES_KEPT, error);
    if (r >= 0)
        r = run_round(work, task->target, error);
    /* A range of seeds with holes in it would pass for one that had been run. */
    if (!task->target)
        return r;
    task->target->spent_ms += clock_ms() - start_ms;
    if (r != -ENODEV)
        return r;
    log_warning("%s", error->message);
    task->target->rests_until = clock_ms() + REST_MS;
    return 0;
}

const struct task_kind task_fuzz = { sizeof(struct fuzzing), NULL, start, next, run, CORES_ONE };
