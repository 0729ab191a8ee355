#include "reduce/origin.h"

#include "base/log.h"
#include "check/prepare.h"
#include "culprit/signature.h"
#include "driver/stacks/list.h"
#include "reduce/groups.h"
#include "reduce/sampling.h"
#include "reduce/terms.h"

#define FIRST_FAILURE_RUNS 16
#define STEADY_BUDGET_MS 100
/* A compiler that splits a kernel at its barriers takes this long now and then. */
#define SPLITTING_MS 8000
#define ORDINARY_TOKENS 4000

static void set_tries(struct oracle *o, struct rate rate)
{
    o->tries = MAX(o->tries, rate_runs_to_show(rate));
}

struct repetition {
    struct oracle *oracle;
    struct candidate *candidate;
};

static int fails_again(void *context)
{
    const struct repetition *r = context;
    const struct job job = { .c = r->candidate->c, .build_only = r->candidate->spot.in_build };
    AUTO_EXECUTION *e = NULL;
    const int status = oracle_run(r->oracle, job, &e, NULL);
    return status < 0 ? status : oracle_weigh(r->oracle, r->candidate, e) == TRIAL_SAME;
}

void origin_measure_rate(struct oracle *o, struct candidate *k, uint32_t budget_ms)
{
    struct rate rate = { 1, 1 };
    rate_measure(&rate, fails_again, &(struct repetition){ o, k }, budget_ms);
    set_tries(o, rate);
}

static int explain_refusal(const struct result *result, struct error *error)
{
    const char *name = result->driver->name;
    if (result->verdict == VERDICT_INVALID_KERNEL)
        return FAIL(error, EDOM, "the kernel is invalid, so no driver is at fault: %s",
                    result->detail);
    if (result->outcome == OUTCOME_PASS)
        return FAIL(error, EDOM, "the case passes on %s; `bugctl run` shows where it fails", name);
    if (result->outcome == OUTCOME_SKIP)
        return FAIL(error, EDOM, "%s skips the case: %s", name, result->detail);
    return FAIL(error, EDOM, "cannot tell that %s is at fault: %s", name, result->detail);
}

/*
 * Has the judge say that the driver is at fault. A compiler that dies on source that clang refuses
 * is nobody's bug to file, but whoever asks may have that reduced too.
 */
static int consult_judge(struct oracle *o, const struct kernel_case *c,
                         struct judge_options options, struct judgement **ret, struct error *error)
{
    AUTO_STRINGS name = { 0 };
    strings_add(&name, o->options->driver->name);
    options.provenance = o->options->provenance;
    options.under_test = &name;
    options.jobs = o->options->jobs;
    const int r = judge_case(o->helpers, c, &options, ret, error);
    if (r < 0)
        return r;
    const struct result *result = &(*ret)->results[0];
    const bool dies = result->phase == PHASE_BUILD && options.check && !options.check->compiles &&
                      (result->outcome == OUTCOME_CRASH || result->outcome == OUTCOME_HANG);
    if (result->verdict != VERDICT_DRIVER_BUG && !dies &&
        !(result->lacks_second_opinion && o->options->checker_will_do))
        return explain_refusal(result, error);
    if (result->outcome == OUTCOME_WRONG &&
        (!strings_has(&result->references, CHECKER_NAME) || result->phase == PHASE_BUILD))
        return FAIL(error, EDOM,
                    "the checker has no results for it, so nothing can say what a smaller case "
                    "should give");
    return 0;
}

/* The judge looks for a failure that comes and goes, and for a launch that the checker can afford.
 */
static int judge_in_full(struct oracle *o, struct kernel_case **c, uint32_t runs,
                         struct error *error)
{
    AUTO_JUDGEMENT *j = NULL;
    const int r = consult_judge(
        o, *c, (struct judge_options){ .min_runs = runs, .skips_rate = true }, &j, error);
    if (r < 0)
        return r;
    set_tries(o, (struct rate){ j->results[0].runs, j->results[0].failures });
    if (j->results[0].settled) {
        case_free(*c);
        *c = MOVE(j->results[0].settled);
    }
    return 0;
}

/* The judge looks at the run that there is. A refusal takes the run only if nothing is wrong. */
static bool is_blamed_without(struct oracle *o, struct candidate *k, const struct strings *left_out,
                              struct execution **e)
{
    struct first_run run = { o->options->driver, MOVE(*e) };
    const struct judge_options options = { .check = k->check,
                                           .first_runs = &run,
                                           .n_first_runs = 1,
                                           .left_out = left_out,
                                           .provisional = true,
                                           .keeps_launches = true };
    AUTO_JUDGEMENT *j = NULL;
    const int r = consult_judge(o, k->c, options, &j, NULL);
    *e = j ? MOVE(j->results[0].execution) : NULL;
    execution_free(run.execution);
    return r == 0 && *e;
}

/* One second opinion is mostly enough, and some drivers take a second to give theirs. */
static bool is_blamed(struct oracle *o, struct candidate *k, struct execution **e)
{
    if (k->check->answer != CHECK_VALID && (*e)->phase != PHASE_BUILD &&
        !signature_is_compilers(*e))
        return false;
    AUTO_STRINGS spare = { 0 };
    oracle_list_spare_drivers(o, k->c, k->check->steps, &spare);
    return is_blamed_without(o, k, &spare, e) ||
           (*e && spare.count > 0 && is_blamed_without(o, k, NULL, e));
}

/* Long enough for any driver to build and run a case of that size, as a rule. */
static uint32_t hasty_deadline(const struct oracle *o, const struct candidate *k)
{
    const uint32_t usual_ms = deadline_of_case(k->c);
    const double size = MAX((double)case_count_tokens(k->c) / ORDINARY_TOKENS, 1);
    const double least_ms =
        compiler_of(o->options->driver->stack)->splits_at_barriers ? SPLITTING_MS : 0;
    const double ms = MAX(FIRST_RUN_MS * size, least_ms) +
                      (double)driver_slowest_ms(o->options->driver, k->check->steps);
    const double most_ms = MIN(usual_ms * MAX(size / 2, 1), deadline_of_retry(usual_ms));
    return (uint32_t)(check_is_settled(k->check) ? MIN(ms, most_ms) : most_ms);
}

/*
 * Slow is not hung, so it gets the full deadline; unless that is to hang a device for longer, or
 * can wait until it costs no time.
 */
static int run_original(struct oracle *o, const struct candidate *k, bool build_only,
                        struct execution **ret, struct error *error)
{
    const uint32_t usual = deadline_of_case(k->c);
    struct job job = { .c = k->c,
                       .build_only = build_only,
                       .spares = terms_spare_contexts(o),
                       .deadline_ms = o->is_hasty ? hasty_deadline(o, k) : usual };
    if (o->is_hasty || (o->options->driver->hardware && !o->options->hardware_hangs)) {
        const int r = oracle_run(o, job, ret, error);
        if (r < 0 || o->is_hasty || (*ret)->outcome != OUTCOME_HANG || (*ret)->phase != PHASE_BUILD)
            return r;
        execution_free(MOVE(*ret));
    }
    job.deadline_ms = deadline_of_retry(usual);
    return oracle_run(o, job, ret, error);
}

/* Checks the case and runs it once, unless that would put an unchecked kernel on hardware. */
static int look(struct oracle *o, const struct kernel_case *c, struct candidate **ret,
                struct execution **ret_execution, struct error *error)
{
    AUTO_CANDIDATE *k = candidate_new(case_copy(c));
    case_fill_unwritten(k->c);
    const struct predicate p = oracle_predicate(o);
    /* A trace takes one core, and a large launch is about to be cut down. */
    const bool is_large = c->n_launches == 1 && launch_is_large(c->launches);
    const struct check_options check = { .steps = check_usual_steps(c),
                                         .threads = o->options->jobs,
                                         .target = &o->target,
                                         .trace = !is_large,
                                         .writers = true };
    p.read(o, k);
    int r = k->check ? check_launches(&o->helpers->checker, k->c, &check, k->check, error)
                     : FAIL(error, ECANCELED, "stopped");
    if (r == 0)
        r = run_original(o, k,
                         o->options->driver->hardware
                             ? k->check->answer != CHECK_VALID || k->check->waits
                             : !k->check->compiles,
                         ret_execution, error);
    if (r == 0 && k->check->depends & DEPENDS_ON_SUB_GROUPS && !o->sub_groups &&
        (*ret_execution)->n_launches > 0) {
        o->target.execution = o->sub_groups = MOVE(*ret_execution);
        return look(o, c, ret, ret_execution, error);
    }
    if (r == 0)
        *ret = MOVE(k);
    return r;
}

static void forget_outputs(struct kernel_case *c)
{
    for (struct launch *l = c->launches; l && l < c->launches + c->n_launches; l++) {
        l->printed = OUTPUT_NONE;
        for (size_t i = 0; i < l->n_args; i++)
            if (l->args[i].in.bytes)
                l->args[i].output = OUTPUT_NONE;
    }
}

/* From here on the checker says what is right; only a wrong result needs outputs at all. */
static bool take_aim(struct oracle *o, struct candidate *k, const struct execution *e)
{
    oracle_aim(o, k, e);
    case_forget_expectations(k->c);
    if (o->failure.outcome != OUTCOME_WRONG)
        forget_outputs(k->c);
    while (o->failure.phase == PHASE_BUILD && k->c->n_launches > 0)
        case_remove_launch(k->c, k->c->n_launches - 1);
    if (k->check->answer != CHECK_VALID && o->failure.phase != PHASE_BUILD && !o->in_compiler)
        return false;
    return oracle_weigh(o, k, e) == TRIAL_SAME;
}

/* `judged_runs` is how often the judge may run it to see it fail; 0 does without the judge. */
static int establish(struct oracle *o, struct kernel_case **c, uint32_t judged_runs,
                     struct candidate **ret, struct error *error)
{
    const bool thorough = judged_runs > 0;
    int r = thorough ? judge_in_full(o, c, judged_runs, error) : 0;
    for (uint32_t i = 0; r == 0 && i < (thorough ? MAX(o->tries, FIRST_FAILURE_RUNS) : 1); i++) {
        AUTO_CANDIDATE *k = NULL;
        AUTO_EXECUTION *e = NULL;
        o->compiles = false;
        r = look(o, *c, &k, &e, error);
        if (r != 0 || (!thorough && !is_blamed(o, k, &e)) || !take_aim(o, k, e))
            continue;
        if (o->tries == 1 && e->outcome == OUTCOME_PASS && e->total_ms < STEADY_BUDGET_MS)
            origin_measure_rate(o, k, STEADY_BUDGET_MS);
        *ret = MOVE(k);
        return 0;
    }
    return r < 0 ? r
                 : FAIL(error, EDOM,
                        "the failure cannot be told from what OpenCL allows, or the "
                        "checker cannot run the case; `bugctl run` says more");
}

static struct candidate *aim_at_sample(struct oracle *o, const struct kernel_case *c)
{
    AUTO_CASE *copy = case_copy(c);
    struct candidate *k = NULL;
    return establish(o, &copy, 0, &k, NULL) == 0 ? k : NULL;
}

/* A module's plain form lacks its names, which a driver may miss in a way of its own. */
static bool ends_alike(struct oracle *o, const struct kernel_case *given)
{
    const struct job job = { .c = given,
                             .build_only = o->failure.phase == PHASE_BUILD,
                             .deadline_ms = deadline_of_case(given) };
    AUTO_EXECUTION *e = NULL;
    const bool may_harm = o->failure.outcome == OUTCOME_HANG && o->options->driver->hardware;
    if (may_harm || oracle_run(o, job, &e, NULL) < 0)
        return true;
    AUTO_FAILURE seen = failure_of(e, NULL);
    return o->failure.outcome == OUTCOME_WRONG
               ? e->outcome == OUTCOME_PASS
               : failure_likeness(&seen, &o->failure) == LIKENESS_SAME;
}

int origin_establish(struct oracle *o, const struct kernel_case *c, struct candidate **ret,
                     struct error *error)
{
    AUTO_CASE *plain = c->language->make_plain(o->helpers, o->options->driver, c);
    AUTO_CASE *given = case_copy(c);
    set_tries(o, (struct rate){ o->options->runs, o->options->failures });
    *ret = sampling_find(o, plain, aim_at_sample);
    int r = *ret ? 0 : establish(o, &plain, 0, ret, error);
    o->is_hasty &= r == 0 && o->failure.outcome == OUTCOME_HANG;
    if (r == -EDOM)
        r = establish(o, &plain, MAX(FIRST_FAILURE_RUNS, 3 * o->tries), ret, error);
    if (r == 0 && !c->language->is_source && !ends_alike(o, given)) {
        candidate_free(MOVE(*ret));
        r = establish(o, &given, FIRST_FAILURE_RUNS, ret, error);
    } else if (r == -EDOM) {
        /* The failure may need the macros or the layout, and a message needs the user's lines. */
        r = establish(o, &given, 1, ret, error);
    }
    if (r == 0 && o->failure.outcome == OUTCOME_HANG && o->failure.phase == PHASE_RUN &&
        o->options->driver->hardware && !o->options->hardware_hangs) {
        candidate_free(MOVE(*ret));
        return FAIL(error, EDOM,
                    "reducing a hang would hang %s again and again; set reduce_hardware_hangs if "
                    "nobody else uses it",
                    o->options->driver->name);
    }
    if (r == 0)
        groups_narrow(o, ret);
    return r;
}

bool origin_ends_in_time(struct oracle *o, const struct kernel_case *original)
{
    const struct job job = { .c = original,
                             .fresh = true,
                             .deadline_ms = deadline_of_retry(deadline_of_case(original)) };
    AUTO_EXECUTION *e = NULL;
    if (oracle_run(o, job, &e, NULL) < 0)
        return false;
    log_debug("the original takes %u ms: %s %s", e->total_ms, outcome_name(e->outcome), e->detail);
    /* So near the deadline, another run may as well hang. The result is judged on its own. */
    return e->outcome != OUTCOME_HANG && e->total_ms < job.deadline_ms / 4 * 3;
}
