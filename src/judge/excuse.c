#include "judge/excuse.h"

#include <signal.h>

#include "check/inspect.h"
#include "lang/expression.h"
#include "lang/options.h"

#define LARGE_PRIVATE_BYTES (256 << 10)
#define LARGE_BUFFER_BYTES (64 << 20)

/* Source that clang accepts for a device with everything, and refuses for this one. */
static char *missing_feature(struct runs *h, const struct driver *d)
{
    const struct dialect dialect = dialect_of_driver(d, h->c);
    FOR_NODES (n, h->check->tree)
        if (n->kind == NODE_CALL && !n->declaration && dialect.version < 12 &&
            builtin_needs_12(n->name))
            return xasprintf("%s needs OpenCL C 1.2; the device has %u.%u", n->name,
                             dialect.version / 10, dialect.version % 10);

    AUTO_TREE *tree = NULL;
    if (parser_parse(h->helpers->parser, h->c->source, &dialect, &tree, NULL) < 0 ||
        !tree->has_errors)
        return NULL;
    return xasprintf("needs a feature that the device lacks: %s", first_error(tree)->message);
}

/* CPU drivers keep a whole work-group's private memory on one stack. */
static uint64_t private_bytes(const struct runs *h, const struct launch *l)
{
    uint64_t bytes = 0;
    FOR_NODES (n, h->check->tree)
        if (n->kind == NODE_VARIABLE && n->type->space == SPACE_PRIVATE)
            bytes += n->type->size;
    return bytes * (l->has_local ? l->local[0] * l->local[1] * l->local[2] : launch_items(l));
}

static char *exhausted_stack(struct runs *h, const struct witness *w, const struct launch *l)
{
    const struct execution *e = w->execution;
    const bool suspect = e->signal == SIGSEGV && l && private_bytes(h, l) > LARGE_PRIVATE_BYTES;
    if (!e->stack_overflow && !suspect)
        return NULL;
    AUTO_EXECUTION *roomy = NULL;
    if (runs_run(h, w, (struct job){ .big_stack = true }, &roomy, NULL) < 0 ||
        roomy->outcome != OUTCOME_PASS)
        return NULL;
    return xstrdup("exceeds the stack that the driver has; it runs with a larger one (ulimit -s)");
}

static bool is_large(const struct runs *h, const struct launch *l)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < l->n_args; i++)
        bytes += l->args[i].size;
    return bytes > LARGE_BUFFER_BYTES || private_bytes(h, l) > LARGE_PRIVATE_BYTES;
}

char *excuse_limit(struct runs *h, const struct witness *w)
{
    const struct execution *e = w->execution;
    if (!h->check->compiles)
        return NULL;
    const bool launching = e->phase == PHASE_RUN && e->n_launches < h->c->n_launches;
    const struct launch *l = launching ? &h->c->launches[e->n_launches] : NULL;
    /* CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES and CL_OUT_OF_HOST_MEMORY */
    const bool ran_out = e->out_of_memory || (e->api_error <= -4 && e->api_error >= -6);
    if (ran_out && l && is_large(h, l))
        return xasprintf("exceeds the device's memory: %s", e->detail);
    if (e->outcome == OUTCOME_BUILD_ERROR && driver_log_names_a_limit(w->driver, e->build_log))
        return xstrdup("exceeds a limit of the device, by its build log");
    char *feature = e->phase == PHASE_BUILD ? missing_feature(h, w->driver) : NULL;
    return feature || e->outcome != OUTCOME_CRASH ? feature : exhausted_stack(h, w, l);
}

static bool has_double_constants(const struct tree *tree)
{
    FOR_NODES (n, tree)
        if (n->kind == NODE_LITERAL && n->type->kind == TYPE_NUMBER &&
            n->type->number.scalar == SCALAR_DOUBLE)
            return true;
    return false;
}

/* A device without doubles rightly reads 0.1 as 0.1f. */
static bool single_precision_explains(struct runs *h, const struct witness *w,
                                      const struct mismatch *m)
{
    if (!m->place || str_has_word(w->driver->capabilities.extensions, "cl_khr_fp64") ||
        !has_double_constants(h->check->tree))
        return false;
    AUTO_CASE *single = case_copy(h->c);
    case_add_options(single, "-cl-single-precision-constant");
    const struct check_options options = { .steps = STEPS_THOROUGH };
    AUTO_CHECK *v = NULL;
    AUTO_LATITUDE latitude = { 0 };
    if (check_source(&h->helpers->checker, single, &v, NULL) < 0 ||
        check_launches(&h->helpers->checker, single, &options, v, NULL) < 0 ||
        latitude_measure(&h->helpers->checker, v, &latitude, NULL) < 0)
        return true;
    const uint8_t *want = place_actual(m->place, v->execution);
    return !want || latitude_allows(&latitude, m->place, want, m->got);
}

char *excuse_votes(const struct runs *h, const struct mismatch *m)
{
    if (m->kind == MISMATCH_NONE)
        return NULL;
    const bool written = !m->place || place_kind(m->place) == OUTPUT_EXPECTED;
    if (h->options->provenance == CASE_VERIFIED && written && m->backing < 2)
        return NULL;
    if (mismatch_is_outvoted(m))
        return NULL;
    if (written && m->backing >= 2)
        return xstrdup("independent drivers agree on this result, so the expectation may be what "
                       "is wrong; check it by hand");
    if (written)
        return xstrdup("no other driver gives the expected result; one that does would settle it");
    return xstrdup("no two independent drivers agree against it; a written expectation or another "
                   "driver would settle it");
}

static char *doubt_result(struct runs *h, const struct witness *w, const struct mismatch *m)
{
    if (m->allowed && h->latitude.unknown)
        return xstrdup("the checker could not tell how far rounding may move this result; write a "
                       "tolerance");
    if (m->allowed)
        return xstrdup("OpenCL allows a difference of this size in these floating-point "
                       "operations; give the expectation a tolerance");
    if (m->kind == MISMATCH_PRINTF && launch_items(&h->c->launches[m->launch]) > 1 &&
        printed_is_shuffled((const char *)m->want, (const char *)m->got))
        return xstrdup("work-items may have interleaved their output; print from one only");
    if (h->check->asks_the_device && m->place && place_kind(m->place) == OUTPUT_COMPARED)
        return xstrdup("the source tests macros that differ between devices; preprocess it, or "
                       "write the expectation");
    if (single_precision_explains(h, w, m))
        return xstrdup(
            "the device has no doubles and reads the constants as floats; end them in f");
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

static char *doubt_build(const struct runs *h, const struct execution *e)
{
    /* CL_INVALID_BUILD_OPTIONS */
    if (e->api_error == -43 || options_have(h->c->options, OPTION_VENDOR))
        return xstrdup("the driver may not know one of the build options; try without each");
    if (strstr(h->c->options, "-Werror"))
        return xstrdup("-Werror makes the driver's own warnings fatal; build without it");
    const char *outdated = h->check->tree ? outdated_construct(h->check->tree) : NULL;
    if (outdated)
        return xasprintf("newer compilers refuse %s; mend that first", outdated);
    if (h->check->asks_the_device)
        return xstrdup("the source tests macros that differ between devices, so the driver may "
                       "compile other code than clang did; preprocess it");
    return NULL;
}

char *excuse_doubt(struct runs *h, const struct witness *w, const struct mismatch *m)
{
    const struct execution *e = w->execution;
    char *doubts = check_describe_doubts(h->check, h->c);
    if (doubts)
        return doubts;
    if (e->out_of_memory && e->outcome == OUTCOME_CRASH)
        return xstrdup("the worker ran out of memory; run it with more");
    if (e->outcome == OUTCOME_BUILD_ERROR)
        return doubt_build(h, e);
    return m->kind == MISMATCH_NONE ? NULL : doubt_result(h, w, m);
}
