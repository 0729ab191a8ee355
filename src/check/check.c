#include "check/check.h"

#include <string.h>

#include "check/bounds.h"

/* What a slow device does in a millisecond. */
#define STEPS_PER_MS 400000

uint64_t check_usual_steps(const struct kernel_case *c)
{
    return c->time_limit_ms ? MIN(STEPS_USUAL, (uint64_t)c->time_limit_ms * STEPS_PER_MS)
                            : STEPS_USUAL;
}

static void blame_expectation(struct check *v, const struct place *p, const struct problem *cause)
{
    v->bad_expectation = xcalloc(1, sizeof *v->bad_expectation);
    AUTO_FREE char *what =
        p->arg ? xasprintf("argument %u", p->arg->index) : xstrdup("what it prints");
    *v->bad_expectation =
        (struct problem){ SEVERITY_UNDEFINED, 0, xstrdup(cause->kind), cause->line,
                          xasprintf("%s, and the case expects one result in %s", cause->message,
                                    what) };
}

/*
 * The engine calls free whatever it cannot follow. So where order or addresses are the cause, the
 * case is blamed only if a run in the opposite order shows another result.
 */
static int check_expectations(struct checker *checker, const struct kernel_case *c,
                              const struct check_options *options, struct check *v,
                              struct error *error)
{
    size_t count;
    AUTO_FREE struct place *places = places_list(c, &count);
    AUTO_CHECK *other = NULL;
    for (const struct place *p = places; p && p < places + count && !v->bad_expectation; p++) {
        if (place_kind(p) != OUTPUT_EXPECTED)
            continue;
        const struct problem *cause =
            bounds_find_free(v, p, "division-by-zero division-overflow uninitialised", NULL);
        if (!cause && bounds_find_free(v, p, "atomic-order address-dependent", NULL)) {
            const bool is_first = !other;
            other = is_first ? xcalloc(1, sizeof *other) : other;
            const int r = is_first ? requests_run(checker, c, v, options, true, other, error) : 0;
            if (r < 0)
                return r;
            const uint8_t *reversed = place_actual(p, other->execution);
            cause = reversed ? bounds_find_free(v, p, "atomic-order address-dependent", reversed)
                             : NULL;
        }
        if (cause)
            blame_expectation(v, p, cause);
    }
    return 0;
}

int check_launches(struct checker *checker, const struct kernel_case *c,
                   const struct check_options *options, struct check *v, struct error *error)
{
    const bool refusal_expected = c->expect_build_fail && v->tree;
    if (!v->compiles && !refusal_expected)
        return 0;
    check_forget_results(v);
    check_leave_open(v, CHECK_UNSUPPORTED, xstrdup(checker->missing));
    if (v->why)
        return 0;
    struct error cause;
    int r = v->compiles && (c->n_launches > 0 || c->language->translate)
                ? requests_run(checker, c, v, options, false, v, &cause)
                : 0;
    if (v->answer == CHECK_INVALID)
        check_forget_results(v);
    if (r == 0 && v->execution)
        r = check_expectations(checker, c, options, v, &cause);
    if (r == -ECANCELED)
        return FAIL(error, -r, "%s", cause.message);
    if (r < 0) {
        check_forget_results(v);
        check_leave_open(v, CHECK_UNSUPPORTED, xasprintf("the checker failed: %s", cause.message));
    }
    if (v->answer == CHECK_UNSUPPORTED && !v->why)
        v->answer = CHECK_VALID;
    return 0;
}

uint32_t check_find_open_literal(const struct check *v, const struct driver *d,
                                 const struct kernel_case *c)
{
    /* Before OpenCL C 1.2 there are doubles only after the pragma. */
    if (str_has_word(d->capabilities.extensions, "cl_khr_fp64") &&
        (driver_language(d, c) >= 12 || strstr(c->source, "cl_khr_fp64")))
        return 0;
    for (size_t i = 0; v->tree && i < v->tree->n_nodes; i++) {
        const struct node *n = &v->tree->nodes[i];
        if (n->kind == NODE_LITERAL && n->type->kind == TYPE_NUMBER &&
            n->type->number.scalar == SCALAR_DOUBLE)
            return v->tree->tokens.items[n->first].line;
    }
    return 0;
}

bool check_depends_on(const struct check *v, const struct target *t)
{
    uint32_t freedom[3];
    target_freedom(t, v->options, freedom);
    const bool odd_floats =
        t->freedom[0] | t->freedom[1] | t->freedom[2] | (freedom[1] & FLOAT_UNBOUNDED);
    return v->macros.count > 0 || t->narrow_addresses ||
           (odd_floats && v->depends & DEPENDS_ON_FLOATS) ||
           (t->keeps_denormals && v->depends & DEPENDS_ON_DENORMALS) ||
           (v->depends & DEPENDS_ON_SUB_GROUPS && t->execution);
}

int check_whole(struct checker *checker, const struct kernel_case *c,
                const struct check_options *options, struct check **ret, struct error *error)
{
    const int r = check_source(checker, c, options->target, ret, error);
    return r < 0 ? r : check_launches(checker, c, options, *ret, error);
}
