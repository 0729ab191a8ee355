#include "check/check.h"

#include <inttypes.h>

#include "check/compare.h"
#include "check/inspect.h"
#include "check/prepare.h"
#include "check/request.h"
#include "lang/options.h"

#define CHECKER_DEADLINE_MS 60000
#define DOUBTS_SHOWN 4

void check_free(struct check *v)
{
    if (!v)
        return;
    for (size_t i = 0; i < v->n_problems; i++) {
        free(v->problems[i].kind);
        free(v->problems[i].message);
    }
    free(v->problems);
    free(v->why);
    tree_free(v->tree);
    case_free(v->checked);
    free(v->request);
    execution_free(v->execution);
    findings_free(&v->findings);
    free(v);
}

const struct problem *check_find(const struct check *v, enum severity severity)
{
    for (size_t i = 0; i < v->n_problems; i++)
        if (v->problems[i].severity == severity)
            return &v->problems[i];
    return NULL;
}

char *problem_describe(const struct problem *p, const struct kernel_case *c)
{
    if (p->line == 0)
        return xasprintf("%s: %s", p->kind, p->message);
    const char *file;
    const uint32_t line = case_locate(c, p->line, &file);
    return xasprintf("line %u%s%s: %s: %s", line, file ? " of " : "", file ? file : "", p->kind,
                     p->message);
}

char *check_describe_doubts(const struct check *v, const struct kernel_case *c)
{
    AUTO_STRINGS said = { 0 };
    struct buf out = { 0 };
    for (const struct problem *p = v->problems; p && p < v->problems + v->n_problems; p++) {
        if (p->severity != SEVERITY_DOUBTFUL || strings_has(&said, p->message) ||
            said.count == DOUBTS_SHOWN)
            continue;
        AUTO_FREE char *text = problem_describe(p, c);
        buf_join(&out, "; ", text);
        strings_add(&said, p->message);
    }
    return out.data;
}

bool check_is_settled(const struct check *v)
{
    return v->answer == CHECK_VALID || v->answer == CHECK_INVALID;
}

/* Takes `why`. */
static int leave_unchecked(struct check *v, char *why)
{
    free(v->why);
    v->why = why;
    return 0;
}

struct dialect dialect_of_driver(const struct driver *d, const struct kernel_case *c)
{
    return (struct dialect){ .options = c->options,
                             .version = driver_language(d, c),
                             .extensions = d->capabilities.extensions,
                             .no_images = !d->capabilities.images,
                             .lenient = true };
}

struct dialect dialect_of_case(const struct kernel_case *c)
{
    const uint32_t usual = c->clc_version_max ? MIN(c->clc_version_max, 12) : 12;
    return (struct dialect){ .options = c->options,
                             .version = MAX(usual, c->clc_version_min),
                             .lenient = !c->expect_build_fail };
}

const struct diagnostic *first_error(const struct tree *tree)
{
    for (size_t i = 0; i < tree->n_diagnostics; i++)
        if (tree->diagnostics[i].error)
            return &tree->diagnostics[i];
    return NULL;
}

static int replace_tree(struct checker *checker, const char *source, const struct dialect *dialect,
                        struct check *v, struct error *error)
{
    struct tree *tree;
    const int r = parser_parse(checker->parser, source, dialect, &tree, error);
    if (r < 0)
        return r;
    tree_free(v->tree);
    v->tree = tree;
    return 0;
}

static bool has_macros(const struct tree *tree, const char *options)
{
    for (uint32_t i = 0; i < tree->tokens.count; i++)
        if (tree->tokens.items[i].directive && token_is(&tree->tokens, i, "#") &&
            !token_is(&tree->tokens, i + 1, "pragma"))
            return true;
    return options_have(options, OPTION_MACRO);
}

/* Macros hide operators from the tree, and places from the checker. Lines stay as they are. */
static int expand_macros(struct checker *checker, const struct kernel_case *c, struct check *v,
                         struct error *error)
{
    struct dialect dialect = dialect_of_case(c);
    int r = 0;
    if (has_macros(v->tree, c->options)) {
        AUTO_FREE char *expanded = NULL;
        r = parser_preprocess(checker->parser, c->source, &dialect, &expanded, error);
        if (r == 0)
            r = replace_tree(checker, expanded, &dialect, v, error);
    }
    AUTO_FREE char *unmasked = r == 0 ? request_unmask(v->tree) : NULL;
    if (unmasked)
        r = replace_tree(checker, unmasked, &dialect, v, error);
    if (r == 0 && v->tree->has_errors)
        return FAIL(error, EINVAL, "it does not compile once its macros are expanded");
    return r;
}

/* Source that only a later OpenCL C accepts is not wrong, but most devices will refuse it. */
static int explain_errors(struct checker *checker, const struct kernel_case *c, struct check *v,
                          struct error *error)
{
    const struct dialect later = { .options = c->options, .version = 20, .lenient = true };
    AUTO_TREE *tree = NULL;
    if (parser_parse(checker->parser, c->source, &later, &tree, error) == -ECANCELED)
        return -ECANCELED;
    const bool later_accepts = tree && !tree->has_errors;
    for (size_t i = 0; i < v->tree->n_diagnostics; i++) {
        const struct diagnostic *d = &v->tree->diagnostics[i];
        if (d->error && later_accepts)
            check_add(v, SEVERITY_DOUBTFUL, KIND_NOT_PORTABLE, d->line,
                      "%s; only OpenCL C 2.0 and lenient compilers accept this", d->message);
        else if (d->error && v->asks_the_device)
            check_add(v, SEVERITY_DOUBTFUL, KIND_NOT_PORTABLE, d->line,
                      "%s; it may compile where a device's macros are defined", d->message);
        else if (d->error)
            check_add(v, SEVERITY_UNDEFINED, "compile-error", d->line, "%s", d->message);
    }
    inspect_tokens(v);
    return leave_unchecked(v, xstrdup("the checker cannot build it; mend the lines that are not "
                                      "portable"));
}

int check_source(struct checker *checker, const struct kernel_case *c, struct check **ret,
                 struct error *error)
{
    AUTO_CHECK *v = xcalloc(1, sizeof *v);
    const struct dialect dialect = dialect_of_case(c);
    struct error cause;
    int r = replace_tree(checker, c->source, &dialect, v, &cause);
    v->asks_the_device = r == 0 && source_asks_the_device(&v->tree->tokens);
    if (r == 0 && v->tree->has_errors) {
        r = c->expect_build_fail ? 0 : explain_errors(checker, c, v, &cause);
    } else if (r == 0) {
        r = expand_macros(checker, c, v, &cause);
        v->compiles = r == 0;
        if (v->compiles)
            inspect_tree(c, v);
    }
    if (r == -ECANCELED)
        return FAIL(error, -r, "%s", cause.message);
    if (r < 0)
        leave_unchecked(v, xasprintf("clang could not read the source: %s", cause.message));
    *ret = MOVE(v);
    return 0;
}

static int run_checker(struct checker *checker, const struct kernel_case *c, const char *request,
                       struct execution **ret, struct error *error)
{
    const struct job job = { .c = c,
                             .options = "-cl-opt-disable -w",
                             .request = request,
                             .deadline_ms = CHECKER_DEADLINE_MS };
    return pool_run(checker->pool, pool_checker(checker->pool, NULL), &job, ret, error);
}

int check_rerun(struct checker *checker, const struct check *v, const char *more,
                struct execution **ret, struct error *error)
{
    AUTO_FREE char *request = xasprintf("%s%s\n", v->request, more);
    return run_checker(checker, v->checked, request, ret, error);
}

int check_results(struct checker *checker, struct check *v, struct execution **ret,
                  struct error *error)
{
    case_fill_unwritten(v->checked);
    return check_rerun(checker, v, "", ret, error);
}

bool check_agrees(const struct check *v, const struct execution *e)
{
    for (size_t i = 0; i < e->n_launches; i++)
        if (e->launches[i].guard_hit)
            return false;
    return e->outcome == OUTCOME_PASS && v->execution && places_equal(v->checked, v->execution, e);
}

static uint32_t kernel_line(const struct check *v, size_t launch)
{
    if (launch >= v->checked->n_launches)
        return 0;
    const struct node *kernel = tree_function(v->tree, v->checked->launches[launch].kernel);
    return kernel ? v->tree->tokens.items[kernel->first].line : 0;
}

/* CL_INVALID_KERNEL_NAME to CL_INVALID_GLOBAL_OFFSET, and CL_INVALID_GLOBAL_WORK_SIZE. */
static bool launch_was_refused(const struct execution *e)
{
    return e->outcome == OUTCOME_API_ERROR &&
           ((e->api_error <= -46 && e->api_error >= -56) || e->api_error == -63);
}

/* Why the run does not show that all launches are valid; NULL if it does. */
static char *shortfall(struct check *v)
{
    const struct execution *e = v->execution;
    const struct finding *gave_up = findings_find(&v->findings, "gave-up", NULL);
    const bool too_large =
        e->outcome == OUTCOME_HANG || findings_find(&v->findings, "out-of-steps", NULL);
    if (v->answer != CHECK_INVALID)
        v->answer = too_large ? CHECK_TOO_LARGE : CHECK_UNSUPPORTED;
    if (too_large)
        return xstrdup("the kernel did not end within the checker's budget of steps; give it a "
                       "smaller launch");
    if (gave_up)
        return xasprintf("the checker gave up: %s", gave_up->text);
    if (e->outcome != OUTCOME_PASS)
        return xasprintf("the checker could not run it: %s: %s", outcome_name(e->outcome),
                         e->detail);
    for (size_t i = 0; i < e->n_launches; i++)
        if (e->launches[i].skipped)
            return xasprintf("the checker could not run it: %s", e->launches[i].skipped);
    if (findings_count(&v->findings, "end") < v->checked->n_launches)
        return xstrdup("the checker's plugin gave no answer; run `bugctl doctor`");
    return NULL;
}

/* A kernel may use addresses, atomics and partly set structs freely, if no result shows them. */
static int check_dependence(struct checker *checker, struct check *v, struct error *error)
{
    static const char *const kinds[] = { "atomic-order", "address", "uninitialised" };
    const struct finding *f = NULL;
    for (size_t i = 0; !f && i < ARRAY_SIZE(kinds); i++)
        f = findings_find(&v->findings, "depends", kinds[i]);
    if (!f)
        return 0;
    AUTO_EXECUTION *perturbed = NULL;
    const int r = check_rerun(checker, v, "perturb", &perturbed, error);
    if (r < 0)
        return r;
    if (perturbed->outcome != OUTCOME_PASS)
        return FAIL(error, EIO, "%s", perturbed->detail);
    if (!places_equal(v->checked, v->execution, perturbed))
        check_add(v, SEVERITY_UNDEFINED, str_eq(f->kind, "address") ? "address-dependent" : f->kind,
                  f->line, "the results change from run to run: %s", f->text);
    return 0;
}

static void read_findings(struct check *v)
{
    findings_free(&v->findings);
    findings_parse(v->execution->findings, &v->findings);
    for (size_t i = 0; i < v->findings.count; i++) {
        const struct finding *f = &v->findings.items[i];
        uint64_t steps;
        if (str_eq(f->word, "problem"))
            check_add(v, SEVERITY_UNDEFINED, f->kind, f->line, "%s", f->text);
        else if (str_eq(f->word, "end") && str_to_u64(f->text, UINT64_MAX, &steps) == 0)
            v->steps = MAX(v->steps, steps);
    }
    if (launch_was_refused(v->execution))
        check_add(v, SEVERITY_UNDEFINED, "bad-launch", kernel_line(v, v->execution->n_launches),
                  "the launch does not fit the kernel: %s", v->execution->detail);
}

static int run_launches(struct checker *checker, const struct kernel_case *c,
                        const struct check_options *options, struct check *v, struct error *error)
{
    case_free(v->checked);
    v->checked = prepare_for_checker(c, v->tree);
    struct buf request = { 0 };
    buf_addf(&request, "steps %" PRIu64 "\n%s", options->steps,
             options_relax_math(c->options) ? "relaxed\n" : "");
    request_describe(v->tree, &request);
    free(v->request);
    v->request = buf_take(&request);

    AUTO_FREE char *trace =
        options->trace ? xasprintf("trace %" PRIu64, options->traced_item) : xstrdup("");
    execution_free(MOVE(v->execution));
    const int r = check_rerun(checker, v, trace, &v->execution, error);
    if (r < 0)
        return r;
    read_findings(v);
    leave_unchecked(v, shortfall(v));
    return v->answer == CHECK_INVALID || v->why ? 0 : check_dependence(checker, v, error);
}

int check_launches(struct checker *checker, const struct kernel_case *c,
                   const struct check_options *options, struct check *v, struct error *error)
{
    const bool refusal_expected = c->expect_build_fail && v->tree;
    if (!v->compiles && !refusal_expected)
        return 0;
    if (checker_missing(checker))
        return leave_unchecked(v, xstrdup(checker_missing(checker)));

    struct error cause;
    const int r = c->n_launches > 0 ? run_launches(checker, c, options, v, &cause) : 0;
    if (r == -ECANCELED)
        return FAIL(error, -r, "%s", cause.message);
    if (r < 0)
        leave_unchecked(v, xasprintf("the checker failed: %s", cause.message));
    if (v->answer == CHECK_UNSUPPORTED && !v->why)
        v->answer = CHECK_VALID;
    return 0;
}
