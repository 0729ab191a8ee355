/* When to fuzz: for as long as the plan says, or in the service for a spell now and then. */
#include "base/clock.h"
#include "base/log.h"
#include "fuzz/progress.h"
#include "fuzz/sources/builtins/screen.h"
#include "store/fuzzing.h"
#include "work/tasks/fuzz_round.h"
#include "work/work.h"

/* A spell is long enough to be worth starting the workers for. */
enum { SPELL_MS = 30000, REST_MS = 10000, CASES_KEPT = 100000, PRUNE_EVERY_ROUNDS = 256 };

struct fuzzing {
    uint64_t due_ms; /* the service's next spell */
    size_t rounds;
};

/* A file that will not load is for the sweep to complain of, if there is one. */
static int store_files(struct work *work, struct error *error)
{
    const struct config *config = work->tester->config;
    struct ids *files = &work->fuzzer.files;
    const bool warns = work->plan.purpose == FOR_FUZZ;
    AUTO_STRINGS paths = { 0 };
    struct error why;
    if (config_find_kernels(config, &paths, &why) < 0 && warns)
        log_warning("%s", why.message);
    ids_free(files);
    *files = (struct ids){ 0 };
    for (size_t i = 0; i < paths.count; i++) {
        AUTO_CASE *c = NULL;
        struct case_record record;
        if (case_load(paths.items[i], &c, &why) < 0) {
            if (warns)
                log_warning("%s", why.message);
            continue;
        }
        int r = cases_put_file(work->store, c, &config->daemon.kernels, &record, error);
        if (r >= 0)
            r = cases_set_file(work->store, record.id, paths.items[i], error);
        if (r < 0)
            return r;
        *PUSH(files->items, files->count) = record.id;
    }
    return 0;
}

static bool uses_corpus(const struct fuzzer *f)
{
    for (size_t i = 0; !f->plan.has_seeds && i < SOURCE_COUNT; i++)
        if (sources[i]->kind == SOURCE_TRIED && fuzzer_uses(f, i))
            return true;
    return false;
}

static int begin(struct work *work, const struct fuzz_plan *plan, struct error *error)
{
    const struct tester *tester = work->tester;
    const char *missing = tester->helpers->checker.missing;
    if (missing)
        return FAIL(error, ENOPKG, "fuzzing needs the checker: %s", missing);
    if (!tester->under_test.count)
        return FAIL(error, ENOPKG, "there is no driver to fuzz; `bugctl doctor` says why");
    work->fuzzer.jobs = work->jobs;
    work->fuzzer.via = tester->config->daemon.via;
    const int r = fuzzer_start(&work->fuzzer, plan, error);
    return r >= 0 && uses_corpus(&work->fuzzer) ? store_files(work, error) : r;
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
    fuzzer_stop(&work->fuzzer);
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

static void tell_progress(struct work *work)
{
    json_t *summary = progress_summary(&work->fuzzer);
    AUTO_FREE char *rest = progress_line(summary);
    const struct fuzzer *f = &work->fuzzer;
    uint32_t swept = 0;
    for (size_t i = 0; f->plan.builtins && i < f->n_targets; i++)
        swept += screen_percent(f->targets[i].screen);
    AUTO_FREE char *what = f->plan.builtins
                               ? xasprintf("%zu%% of the builtins, ", swept / MAX(f->n_targets, 1))
                               : xstrdup("");
    AUTO_FREE char *line =
        xasprintf("fuzzing: %s%lld kernels in %lld s, %s", what,
                  json_get_integer(summary, "kernels"), json_get_integer(summary, "seconds"), rest);
    work_tell(work, "fuzzing", summary, "%s", line);
    if (work->plan.purpose == FOR_FUZZ)
        log_long_progress("%s", line);
}

static int run(struct work *work, void *state, const struct task *task, struct error *error)
{
    (void)state;
    struct fuzzer *f = &work->fuzzer;
    struct fuzz_target *t = task->target;
    tell_progress(work);
    int r = task->number % PRUNE_EVERY_ROUNDS ? 0 : fuzzing_prune(work->store, CASES_KEPT, error);
    const uint64_t start_ms = clock_ms();
    AUTO(round_clear)
    struct round round = { .fuzzer = f,
                           .store = work->store,
                           .helpers = work->tester->helpers,
                           .boot_id = work->tester->boot_id,
                           .target = t };
    if (r >= 0)
        r = fuzz_round_run(work->tester, &round, error);
    /* A range of seeds with holes in it would pass for one that had been run. */
    if (!t)
        return r;
    t->spent_ms += clock_ms() - start_ms;
    if (r != -ENODEV)
        return r;
    log_warning("%s%s%s", error->message, round.settings ? "; it is fuzzed no more with " : "",
                round.settings ?: "");
    if (round.settings)
        fuzzer_retire_settings(f, t, round.settings);
    else
        t->rests_until = clock_ms() + REST_MS;
    return 0;
}

const struct task_kind task_fuzz = { sizeof(struct fuzzing), NULL, start, next, run, CORES_ONE };
