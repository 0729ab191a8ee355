/* Chooses the kernels, and checks that every override has something to apply to. */
#include "guess/guess.h"

#include "check/check.h"
#include "check/hidden.h"
#include "check/prepare.h"
#include "guess/parameter.h"

void guess_clear(struct guess *g)
{
    strings_free(&g->assumed);
    strings_free(&g->cautions);
    free(MOVE(g->advice));
    free(MOVE(g->unlaunched));
}

bool guess_is_needed(const struct kernel_case *c, const struct overrides *given)
{
    return c->bare || given->kernels->count > 0 || overrides_change_launch(given);
}

static bool is_launchable(const struct node *n)
{
    return n->kind == NODE_FUNCTION && n->is_kernel && n->body;
}

static bool is_chosen(const struct overrides *given, const char *kernel)
{
    return given->kernels->count == 0 || strings_has(given->kernels, kernel);
}

static bool has_launch(const struct kernel_case *c, const char *kernel)
{
    for (size_t i = 0; i < c->n_launches; i++)
        if (str_eq(c->launches[i].kernel, kernel))
            return true;
    return false;
}

static int check_kernels(const struct overrides *given, const struct tree *tree,
                         struct error *error)
{
    AUTO_STRINGS names = { 0 };
    FOR_CHILDREN (n, tree->nodes)
        if (is_launchable(n))
            strings_add(&names, n->name);
    AUTO_FREE char *list = strings_join(&names, ", ");
    for (size_t i = 0; i < given->kernels->count; i++)
        if (!strings_has(&names, given->kernels->items[i]))
            return FAIL(error, EINVAL, "--kernel %s: no such kernel; the source has %s",
                        given->kernels->items[i], *list ? list : "none");
    return 0;
}

static int check_arg(const struct overrides *given, const char *text, const struct tree *tree,
                     struct error *error)
{
    AUTO_BUF names = { 0 };
    FOR_CHILDREN (n, tree->nodes) {
        if (!is_launchable(n) || !is_chosen(given, n->name))
            continue;
        for (uint32_t i = 0; kernel_parameter(n, i); i++) {
            if (override_names(text, n, i))
                return 0;
            buf_join(&names, ", ", kernel_parameter(n, i)->name);
        }
    }
    return FAIL(error, EINVAL,
                "--arg %.60s: no such parameter; write NAME=VALUES or INDEX=VALUES. There are: %s",
                text, names.length ? names.data : "none");
}

static int check_overrides(const struct overrides *given, const struct tree *tree,
                           struct error *error)
{
    int r = check_kernels(given, tree, error);
    for (size_t i = 0; r == 0 && i < given->args->count; i++)
        r = check_arg(given, given->args->items[i], tree, error);
    return r;
}

static int override_header(const struct overrides *given, const struct tree *tree,
                           struct kernel_case *c, struct guess *guess, struct error *error)
{
    for (size_t i = c->n_launches; i-- > 0;)
        if (!is_chosen(given, c->launches[i].kernel))
            case_remove_launch(c, i);
    if (c->n_launches == 0 || !overrides_change_launch(given))
        return 0;

    const struct digest before = case_digest(c);
    for (struct launch *l = c->launches; l < c->launches + c->n_launches; l++) {
        const struct node *kernel = tree_function(tree, l->kernel);
        overrides_set_geometry(given, l);
        if (kernel && overrides_set_args(given, kernel, l, error) < 0)
            return -EINVAL;
    }
    if (!str_eq(before.hex, case_digest(c).hex)) {
        case_forget_expectations(c);
        for (size_t i = 0; i < c->n_launches; i++)
            c->launches[i].misguessed = false;
        strings_add(&guess->assumed, "the header's expectations are for another launch, so the "
                                     "outputs are compared between drivers");
    }
    return 0;
}

static void leave_unlaunched(const struct kernel_case *c, const struct tree *tree,
                             const struct node *kernel, const char *why, struct guess *guess)
{
    strings_take(&guess->assumed, xasprintf("%s: only built, as %s", kernel->name, why));
    if (guess->unlaunched || !c->bare)
        return;
    guess->unlaunched_line = tree->tokens.items[kernel->at].line;
    AUTO_FREE char *line = line_describe(guess->unlaunched_line, c);
    guess->unlaunched = xasprintf("unsupported: %s: %s", line, why);
}

static int add_launches(struct checker *checker, const struct overrides *given,
                        const struct tree *tree, struct kernel_case *c, struct guess *guess,
                        struct error *error)
{
    const bool named = given->kernels->count > 0;
    if (c->expect_build_fail || (c->n_launches > 0 && !named))
        return 0;
    FOR_CHILDREN (n, tree->nodes) {
        if (!is_launchable(n) || !is_chosen(given, n->name) || has_launch(c, n->name))
            continue;
        const int r = search_launch(checker, given, tree, n, c, guess, error);
        if (r == -ENOTSUP && !named)
            leave_unlaunched(c, tree, n, error->message, guess);
        else if (r < 0)
            return r;
    }
    return 0;
}

static bool has_kernel(const struct tree *tree)
{
    FOR_CHILDREN (n, tree->nodes)
        if (is_launchable(n))
            return true;
    return false;
}

/* Refuses a source whose kernels, or whose chosen ones, a conditional leaves out. */
static int check_hidden(const struct overrides *given, const struct check *v,
                        const struct kernel_case *c, struct error *error)
{
    const struct problem *p = c->bare && !has_kernel(v->tree) ? hidden_find(v, NULL) : NULL;
    for (size_t i = 0; i < given->kernels->count; i++)
        p = hidden_find(v, given->kernels->items[i]) ?: p;
    if (!p)
        return 0;
    AUTO_FREE char *line = line_describe(p->line, c);
    return FAIL(error, EINVAL, "%s: the kernel %s", line, p->message);
}

static void tell_of_missing_kernels(const struct check *v, const struct kernel_case *c,
                                    struct guess *guess)
{
    for (const struct problem *p = v->problems; p && p < v->problems + v->n_problems; p++)
        if (str_eq(p->kind, KIND_HIDDEN))
            strings_take(&guess->assumed, problem_describe(p, c));
    if (!c->bare || v->tree->has_errors || has_kernel(v->tree))
        return;
    strings_add(&guess->assumed, "only built, as the source has no kernel");
    guess->unlaunched = xstrdup("the source compiles, but has no kernel, so nothing was run; "
                                "add a `kernel void` function that calls it");
}

int guess_launches(struct checker *checker, const struct overrides *given, struct kernel_case *c,
                   struct guess *guess, struct error *error)
{
    /* Its tree has the macros expanded, and is whatever clang recovered if the source is refused.
     */
    AUTO_CHECK *v = NULL;
    int r = check_source(checker, c, NULL, &v, error);
    if (r < 0)
        return r;
    if (c->bare && v->language) {
        case_add_options(c, v->language);
        AUTO_FREE char *need = problem_describe(check_find(v, SEVERITY_DOUBTFUL), c);
        strings_take(&guess->assumed, xasprintf("built with %s, for %s", v->language, need));
    }
    if (!v->tree && c->bare) {
        strings_take(&guess->assumed, xasprintf("only built, as %s", v->why));
        return 0;
    }
    if (!v->tree)
        return FAIL(error, EIO, "%s", v->why);

    if (check_hidden(given, v, c, error) < 0)
        return -EINVAL;
    tell_of_missing_kernels(v, c, guess);
    r = check_overrides(given, v->tree, error);
    /* The errors in the source are then the better answer. */
    if (r < 0 && c->bare && v->tree->has_errors)
        return 0;
    if (r == 0)
        r = override_header(given, v->tree, c, guess, error);
    return r < 0 ? r : add_launches(checker, given, v->tree, c, guess, error);
}
