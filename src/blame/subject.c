#include "blame/subject.h"

#include "base/log.h"
#include "base/parallel.h"
#include "check/compare.h"
#include "culprit/signature.h"
#include "driver/stacks/list.h"

#define HASTE_MS 3000
#define REPRODUCING_RUNS 6
#define ERRATIC_RUNS 10
#define ERRATIC_MS 5000

int subject_open(struct helpers *helpers, const struct kernel_case *c,
                 const struct blame_options *options, struct subject **ret, struct error *error)
{
    AUTO_SUBJECT *s = xcalloc(1, sizeof *s);
    const uint32_t to_show = rate_runs_to_show(options->rate);
    *s = (struct subject){ .helpers = helpers,
                           .driver = options->driver,
                           .compiler = compiler_of(options->driver->stack),
                           .provenance = options->provenance,
                           .not_hidden_by = options->not_hidden_by,
                           .jobs = options->jobs ? options->jobs : parallel_cores(),
                           .tries = to_show > 1 ? 2 * to_show : 1 };
    const int r = retrial_open(helpers, c, s->driver, s->provenance, &s->retrial, error);
    if (r < 0)
        return r;
    s->c = retrial_case(s->retrial);
    *ret = MOVE(s);
    return 0;
}

void subject_free(struct subject *s)
{
    if (!s)
        return;
    retrial_free(s->retrial);
    failure_clear(&s->failure);
    free(s->target);
    free(s);
}

static int run(const struct subject *s, struct job job, struct execution **ret, struct error *error)
{
    AUTO_BUF env = { 0 };
    const bool invalid = check_is_undefined(retrial_check(s->retrial));
    const char *settings[] = { s->target, job.env, invalid ? ENV_OF_SUSPECT : NULL };
    for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
        if (settings[i])
            buf_join(&env, "\n", settings[i]);
    job.c = s->c;
    job.env = env.data;
    job.keeps_worker &= !invalid;
    job.deadline_ms = job.deadline_ms ? job.deadline_ms : deadline_of_case(s->c);
    return pool_run(s->helpers->pool, s->driver, &job, ret, error);
}

struct execution *subject_run(const struct subject *s, struct job job)
{
    struct execution *e = NULL;
    return run(s, job, &e, NULL) < 0 ? NULL : e;
}

/* Code that reads what it never wrote is right by luck in some workers, and then stays so. */
static void gauge_luck(struct subject *s, bool has_passed)
{
    AUTO_EXECUTION *again = subject_run(s, (struct job){ 0 });
    has_passed |= again && subject_weigh(s, again) == RESPONSE_CURED;
    s->is_erratic = has_passed || (again && !places_equal(s->c, s->plain, again));
    const uint32_t affordable = MIN(ERRATIC_MS / MAX(s->plain->total_ms, 1), ERRATIC_RUNS);
    s->tries = MAX(s->tries, has_passed ? ERRATIC_RUNS : MAX(s->is_erratic ? affordable : 0, 2));
}

/* In a new worker, as most switches need one. */
int subject_reproduce(struct subject *s, struct error *error)
{
    for (uint32_t i = 0; i < MAX(s->tries, REPRODUCING_RUNS); i++) {
        const struct job job = { .env = TRIAL_WORKER, .keeps_worker = true, .fresh = i % 2 == 0 };
        struct execution *e;
        const int r = run(s, job, &e, error);
        if (r < 0)
            return r;
        retrial_adopt(s->retrial, e);
        s->plain = e;
        if (!outcome_is_failure(retrial_outcome(s->retrial, e)))
            continue;
        s->failure = failure_of(e, NULL);
        s->tries = MAX(s->tries, 1 + 3 * i);
        if (s->failure.outcome == OUTCOME_WRONG)
            gauge_luck(s, i > 0);
        return 1;
    }
    return 0;
}

bool subject_passes(const struct subject *s)
{
    bool passes = true;
    for (uint32_t i = 0; passes && i < MAX(s->tries, 2); i++) {
        AUTO_EXECUTION *e = subject_run(s, (struct job){ .fresh = s->is_erratic && i % 2 == 1 });
        passes = e && retrial_outcome(s->retrial, e) == OUTCOME_PASS;
    }
    return passes;
}

/* Wrong code may as well crash as give a wrong value. */
static bool is_wrong_code(enum outcome outcome, const struct execution *e)
{
    AUTO_FREE char *library = signature_library(e);
    return outcome == OUTCOME_WRONG || (outcome == OUTCOME_CRASH && e->phase == PHASE_RUN &&
                                        !library && !signature_is_compilers(e));
}

enum response subject_weigh(const struct subject *s, const struct execution *e)
{
    const enum outcome outcome = retrial_outcome(s->retrial, e);
    if (outcome == OUTCOME_PASS)
        return RESPONSE_CURED;
    const bool wrong_code = is_wrong_code(s->failure.outcome, s->plain);
    const bool same = wrong_code || is_wrong_code(outcome, e)
                          ? wrong_code && is_wrong_code(outcome, e)
                          : outcome == s->failure.outcome && e->phase == s->failure.phase;
    return same ? RESPONSE_FAILS : RESPONSE_OTHER;
}

enum response subject_try(const struct subject *s, struct job job, struct execution **ret)
{
    AUTO_EXECUTION *e = NULL;
    enum response response = RESPONSE_CURED;
    job.keeps_worker |= s->tries > 1 && job.env && !job.llvm_options;
    for (uint32_t i = 0; i < s->tries && response == RESPONSE_CURED; i++) {
        execution_free(e);
        e = subject_run(s, job);
        response = e ? subject_weigh(s, e) : RESPONSE_OTHER;
        job.fresh = s->is_erratic && i % 2 == 1;
        log_debug("blame: %s%s %s: %s after %u ms", job.options ?: "", job.env ?: "",
                  job.llvm_options ?: "",
                  e ? outcome_name(retrial_outcome(s->retrial, e)) : "no run", e ? e->total_ms : 0);
    }
    if (ret)
        *ret = MOVE(e);
    return response;
}

uint32_t subject_haste_ms(const struct subject *s)
{
    return s->failure.outcome == OUTCOME_HANG ? MIN(HASTE_MS, deadline_of_case(s->c)) : 0;
}

enum response subject_probe(void *context, struct job job)
{
    const struct subject *s = context;
    for (size_t i = 0; i < json_array_size(s->not_hidden_by); i++)
        if (str_eq(json_string_value(json_array_get(s->not_hidden_by, i)), job.options ?: job.env))
            return RESPONSE_FAILS;
    job.deadline_ms = subject_haste_ms(s);
    return subject_try(s, job, NULL);
}
