#include "judge/excuse.h"

#include <signal.h>

#include "check/bounds.h"
#include "check/inspect.h"
#include "culprit/signature.h"
#include "judge/runs.h"
#include "lang/expression.h"
#include "lang/options.h"

#define LARGE_PRIVATE_BYTES (256 << 10)
#define LARGE_BUFFER_BYTES (64 << 20)
#define LARGE_GROUP 256
#define MANY_IMAGES 8
#define MANY_ARGUMENTS 32

char *excuse_missing_feature(struct parser *parser, const struct driver *d,
                             const struct kernel_case *c, const struct check *v)
{
    struct dialect dialect = dialect_of_driver(d, c);
    AUTO_FREE char *language = options_language(c->options);
    if (language_is_cxx(language) && !str_has_word(dialect.extensions, "cl_ext_cxx_for_opencl"))
        return xstrdup("needs C++ for OpenCL, which the device lacks");
    if (v->language)
        return NULL;
    FOR_NODES (n, v->tree)
        if (n->kind == NODE_CALL && !n->declaration && dialect.version < 12 &&
            builtin_needs_12(n->name))
            return xasprintf("%s needs OpenCL C 1.2; the device has %u.%u", n->name,
                             dialect.version / 10, dialect.version % 10);

    AUTO_TREE *tree = NULL;
    if (parser_parse(parser, v->tree->tokens.text, &dialect, &tree, NULL) < 0 || !tree->has_errors)
        return NULL;
    return xasprintf("needs a feature that the device lacks: %s", first_error(tree)->message);
}

/* CPU drivers keep a whole work-group's private memory on one stack. */
static uint64_t private_bytes(const struct witness *w, const struct launch *l)
{
    uint64_t bytes = 0;
    FOR_NODES (n, w->check->tree)
        if (n->kind == NODE_VARIABLE && n->type->space == SPACE_PRIVATE)
            bytes += n->type->size;
    return bytes * launch_group_items(l);
}

static char *exhausted_stack(struct runs *h, const struct witness *w, const struct launch *l)
{
    const struct execution *e = w->execution;
    const bool suspect = e->signal == SIGSEGV && l && private_bytes(w, l) > LARGE_PRIVATE_BYTES;
    if (!e->stack_overflow && !suspect)
        return NULL;
    AUTO_EXECUTION *roomy = NULL;
    if (runs_run(h, w, (struct job){ .big_stack = true }, &roomy, NULL) < 0 ||
        roomy->outcome != OUTCOME_PASS)
        return NULL;
    return xstrdup("exceeds the stack that the driver has; it runs with a larger one (ulimit -s)");
}

/* A device may run short before a limit is reached, but not far before. */
static bool asks_much(const struct witness *w, const struct launch *l)
{
    const struct device_limits *limits = &w->driver->capabilities.limits;
    uint64_t bytes = 0, local = 0, images = 0;
    for (const struct arg *a = l->args; a && a < l->args + l->n_args; a++) {
        *(a->kind == ARG_LOCAL ? &local : &bytes) += a->size;
        images += a->kind == ARG_IMAGE || a->kind == ARG_SAMPLER;
    }
    FOR_NODES (n, w->check->tree)
        local += n->kind == NODE_VARIABLE && n->type->space == SPACE_LOCAL ? n->type->size : 0;
    const uint64_t group = l->has_local ? launch_group_items(l) : 1;
    return bytes > LARGE_BUFFER_BYTES || private_bytes(w, l) > LARGE_PRIVATE_BYTES ||
           2 * local > limits->local_memory || group > LARGE_GROUP || images > MANY_IMAGES ||
           l->n_args > MANY_ARGUMENTS;
}

/* The worker has counted the arguments; the source may declare more. NULL if it is within them. */
static char *declares_too_much(const struct witness *w, const struct launch *l)
{
    const struct device_limits *limits = &w->driver->capabilities.limits;
    uint64_t samplers = 0, constants = 0, constant_bytes = 0;
    for (const struct arg *a = l ? l->args : NULL; a && a < l->args + l->n_args; a++)
        samplers += a->kind == ARG_SAMPLER;
    FOR_NODES (n, w->check->tree) {
        if (n->kind != NODE_VARIABLE)
            continue;
        const bool is_constant = n->type->space == SPACE_CONSTANT && n->type->kind != TYPE_SAMPLER;
        samplers += n->type->kind == TYPE_SAMPLER;
        constants += is_constant && n->type->kind != TYPE_NUMBER;
        constant_bytes += is_constant ? n->type->size : 0;
        if (n->type->space == SPACE_GLOBAL && limits->global_variable &&
            n->type->size > limits->global_variable)
            return xasprintf(
                "%s is larger than the device allows a variable at program scope to be", n->name);
    }
    const bool is_refused =
        w->execution->outcome == OUTCOME_BUILD_ERROR || w->execution->outcome == OUTCOME_API_ERROR;
    if (limits->samplers && samplers > limits->samplers)
        return xstrdup("has more samplers than the device allows");
    if (constant_bytes > limits->constant_buffer ||
        (is_refused && constants > limits->constant_args))
        return xstrdup("has more constant data than the device allows");
    return NULL;
}

char *excuse_limit(struct runs *h, const struct witness *w)
{
    const struct execution *e = w->execution;
    if (!w->check->compiles)
        return NULL;
    const bool launching = e->phase == PHASE_RUN && e->n_launches < h->c->n_launches;
    const struct launch *l = launching ? &h->c->launches[e->n_launches] : NULL;
    /* CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES and CL_OUT_OF_HOST_MEMORY */
    const bool ran_out = e->out_of_memory || (e->api_error <= -4 && e->api_error >= -6);
    if (ran_out && l && asks_much(w, l))
        return xasprintf("exceeds the device's resources: %s", e->detail);
    char *excess = declares_too_much(w, l);
    if (excess)
        return excess;
    if (e->outcome == OUTCOME_BUILD_ERROR && driver_log_names_a_limit(w->driver, e->build_log))
        return xstrdup("exceeds a limit of the device, by its build log");
    /* Some drivers link only at the launch. */
    char *feature = e->phase == PHASE_BUILD || e->outcome == OUTCOME_API_ERROR
                        ? h->c->language->lacks(h->helpers->parser, w->driver, h->c, w->check)
                        : NULL;
    return feature || e->outcome != OUTCOME_CRASH ? feature : exhausted_stack(h, w, l);
}

char *excuse_votes(const struct runs *h, const struct mismatch *m)
{
    const bool is_trusted =
        h->options->provenance == CASE_VERIFIED && m->by_expectation && m->backing < 2;
    if (m->kind == MISMATCH_NONE || mismatch_is_outvoted(m) || (is_trusted && !m->is_bounded))
        return NULL;
    if (m->is_bounded)
        return xstrdup("only the checker says so; another driver, or a written expectation, that "
                       "agrees with it would settle it");
    if (m->backing >= 2)
        return xstrdup("independent drivers agree on this result, so the expectation may be what "
                       "is wrong; check it by hand");
    return xstrdup("no other driver gives the expected result; one that does would settle it");
}

char *excuse_literals(const struct runs *h, const struct witness *w)
{
    const struct problem cause = { .line = check_find_open_literal(w->check, w->driver, h->c),
                                   .message =
                                       "has a double literal, which a compiler without doubles "
                                       "may read as a float; end it in f" };
    return bounds_describe_cause(&cause, h->c);
}

/* It misses the written expectation, and nothing more. */
static char *doubt_expectation(const struct runs *h, const struct witness *w,
                               const struct mismatch *m)
{
    const struct problem *cause = bounds_cause(w->check, m->place, m->first);
    if (!cause && bounds_allow(w->check, m->place, m->first, m->got) == FORBIDDEN)
        return excuse_literals(h, w);
    if (!cause)
        return xstrdup("the checker gives the same, so the expectation is what is wrong");
    AUTO_FREE char *why = bounds_describe_cause(cause, h->c);
    AUTO_FREE char *range = bounds_describe_range(w->check, m->place, m->first);
    return range
               ? xasprintf("%s; OpenCL allows %s, so give the expectation a tolerance", why, range)
               : MOVE(why);
}

static char *doubt_result(const struct runs *h, const struct witness *w, const struct mismatch *m)
{
    if (m->is_bounded && !m->is_forbidden)
        return doubt_expectation(h, w, m);
    if (m->kind == MISMATCH_PRINTF && launch_items(&h->c->launches[m->launch]) > 1 &&
        printed_is_shuffled((const char *)m->want, (const char *)m->got))
        return xstrdup("work-items may have interleaved their output; print from one only");
    return NULL;
}

/* What our clang lets pass, and newer ones refuse by choice. NULL if the source has none of it. */
static const char *outdated_construct(const struct tree *tree)
{
    for (size_t i = 0; i < tree->n_diagnostics; i++) {
        if (str_eq(tree->diagnostics[i].option, "-Wincompatible-pointer-types"))
            return "a pointer of another type without a cast";
    }
    FOR_NODES (n, tree)
        if (node_is_ordering(n) && node_is_ordering(n->child))
            return "a chained comparison without parentheses";
    return NULL;
}

static char *doubt_build(const struct runs *h, const struct witness *w)
{
    const struct execution *e = w->execution;
    /* CL_INVALID_BUILD_OPTIONS */
    if (e->api_error == -43 ||
        !options_are_defined_in(h->c->options, w->driver->capabilities.version))
        return xstrdup("the driver may not know one of the build options; try without each");
    if (strstr(h->c->options, "-Werror"))
        return xstrdup("-Werror makes the driver's own warnings fatal; build without it");
    const char *outdated = w->check->tree ? outdated_construct(w->check->tree) : NULL;
    if (outdated)
        return xasprintf("newer compilers refuse %s; mend that first", outdated);
    return NULL;
}

static uint32_t excuses_for(const struct execution *e, const struct mismatch *m)
{
    if (e->phase == PHASE_BUILD || m->kind == MISMATCH_ACCEPTED)
        return EXCUSES_BUILD;
    if (e->outcome == OUTCOME_HANG)
        return EXCUSES_HANG;
    return e->outcome == OUTCOME_PASS && m->kind != MISMATCH_GUARD ? EXCUSES_VALUES
                                                                   : EXCUSES_STRAYING;
}

char *excuse_doubt(const struct runs *h, const struct witness *w, const struct mismatch *m)
{
    const struct execution *e = w->execution;
    if (e->out_of_memory && e->outcome == OUTCOME_CRASH)
        return xstrdup("the worker ran out of memory; run it with more");
    if (signature_is_compilers(e))
        return NULL;
    char *doubts = check_describe_excuses(w->check, h->c, excuses_for(e, m));
    if (doubts)
        return doubts;
    if (w->macros_unknown)
        return xstrdup("the source tests macros that differ between devices, and the driver would "
                       "not say how it defines them; preprocess it");
    if (e->outcome == OUTCOME_HANG &&
        driver_slowest_ms(w->driver, w->check->steps) > deadline_of_retry(deadline_of_case(h->c)))
        return xstrdup(
            "so large a launch may rightly take this long; a longer timeout would settle it");
    if (e->outcome == OUTCOME_BUILD_ERROR)
        return doubt_build(h, w);
    return m->kind == MISMATCH_NONE ? NULL : doubt_result(h, w, m);
}
