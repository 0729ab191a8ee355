#include "check/source.h"

#include <string.h>

#include "check/foreign.h"
#include "check/hidden.h"
#include "check/inspect.h"
#include "check/macros.h"
#include "check/sequence.h"
#include "lang/options.h"

struct dialect dialect_of_case(const struct kernel_case *c)
{
    const uint32_t usual = c->clc_version_max ? MIN(c->clc_version_max, 12) : 12;
    return (struct dialect){ .options = c->options,
                             .version = MAX(usual, c->clc_version_min),
                             .vendor_builtins = strstr(c->source, "intel_sub_group_"),
                             .lenient = !c->expect_build_fail };
}

struct dialect dialect_of_driver(const struct driver *d, const struct kernel_case *c)
{
    struct dialect dialect = dialect_of_case(c);
    dialect.version = driver_language(d, c);
    dialect.extensions = d->capabilities.extensions;
    dialect.features = d->capabilities.features;
    dialect.no_images = !d->capabilities.images;
    dialect.narrow_addresses = d->capabilities.address_bits == 32;
    dialect.lenient = true;
    return dialect;
}

const struct diagnostic *first_error(const struct tree *tree)
{
    for (size_t i = 0; i < tree->n_diagnostics; i++)
        if (tree->diagnostics[i].error)
            return &tree->diagnostics[i];
    return NULL;
}

static int replace_tree(struct checker *checker, const char *source, struct check *v,
                        struct error *error)
{
    struct tree *tree;
    const int r = parser_parse(checker->parser, source, &v->dialect, &tree, error);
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

static void set_options(struct check *v, char *options)
{
    free(v->options);
    v->dialect.options = v->options = options;
}

/* Macros hide operators from the tree, and places from the engine. Lines stay as they are. */
static int expand_macros(struct checker *checker, struct check *v, struct error *error)
{
    if (!has_macros(v->tree, v->options))
        return 0;
    AUTO_FREE char *expanded = NULL;
    int r = parser_preprocess(checker->parser, v->tree->tokens.text, &v->dialect, &expanded, error);
    if (r < 0)
        return r;
    set_options(v, options_select(v->options, ~OPTION_MACRO));
    r = replace_tree(checker, expanded, v, error);
    if (r == 0 && v->tree->has_errors)
        return FAIL(error, EINVAL, "it does not compile once its macros are expanded");
    return r;
}

/* Whether a later language takes the source, or would but for what clang lacks or limits. */
static bool gets_further(const struct tree *later, const struct tree *before)
{
    uint32_t line;
    AUTO_FREE char *construct = foreign_construct(later, &line);
    const struct diagnostic *old = first_error(before), *new = first_error(later);
    return !new || (construct && line == new->line && !str_eq(old->message, new->message) &&
                    (new->line != old->line || new->column != old->column));
}

/* Source that only a later language accepts is not wrong, but most devices will refuse it. */
static int try_later_languages(struct checker *checker, struct check *v, struct error *error)
{
    static const char *const versions[] = { OPTION_LANGUAGE "CL3.0", OPTION_LANGUAGE "CL2.0",
                                            OPTION_LANGUAGE "CLC++" };
    AUTO_FREE char *given = options_language(v->options);
    for (size_t i = 0; !given && i < ARRAY_SIZE(versions); i++) {
        AUTO_FREE char *options = xasprintf("%s %s", v->options, versions[i]);
        struct dialect later = v->dialect;
        later.options = options;
        AUTO_TREE *tree = NULL;
        if (parser_parse(checker->parser, v->tree->tokens.text, &later, &tree, error) == -ECANCELED)
            return -ECANCELED;
        if (!tree || !gets_further(tree, v->tree))
            continue;
        const struct diagnostic *d = first_error(v->tree);
        check_add(v, SEVERITY_DOUBTFUL, KIND_NOT_PORTABLE, d->line,
                  "%s; only lenient compilers accept this without %s", d->message, versions[i])
            ->excuses = EXCUSES_BUILD;
        v->language = versions[i];
        set_options(v, MOVE(options));
        tree_free(v->tree);
        v->tree = MOVE(tree);
        break;
    }
    return 0;
}

static void explain_errors(const struct kernel_case *c, const struct target *target,
                           struct check *v)
{
    const struct tree *tree = v->tree;
    uint32_t at;
    AUTO_FREE char *construct = foreign_construct(tree, &at);
    if (construct) {
        AUTO_FREE char *line = line_describe(at, c);
        check_add(v, SEVERITY_NOTE, "unsupported", at, "%s", construct);
        check_leave_open(v, CHECK_UNSUPPORTED,
                         xasprintf("unsupported: %s uses %s", line, construct));
        return;
    }
    const bool may_compile = v->macros.count > 0 && !target->macros;
    for (const struct diagnostic *d = tree->diagnostics;
         d < tree->diagnostics + tree->n_diagnostics; d++) {
        if (d->error && may_compile)
            check_add(v, SEVERITY_DOUBTFUL, KIND_NOT_PORTABLE, d->line,
                      "%s; it may compile where a device's macros are defined", d->message);
        else if (d->error)
            check_add(v, SEVERITY_UNDEFINED, "compile-error", d->line, "%s", d->message);
    }
    check_leave_open(v, CHECK_UNSUPPORTED,
                     xstrdup("the checker cannot build it; mend the lines that are not portable"));
}

/* A launch of a kernel that is not there says nothing about that kernel. */
static bool launches_hidden_kernel(const struct kernel_case *c, struct check *v)
{
    for (size_t i = 0; i < c->n_launches; i++) {
        const struct problem *p = hidden_find(v, c->launches[i].kernel);
        if (p) {
            check_leave_open(v, CHECK_UNSUPPORTED, problem_describe(p, c));
            return true;
        }
    }
    return false;
}

int source_inspect(struct checker *checker, const struct kernel_case *c,
                   const struct target *target, struct check *v, struct error *error)
{
    AUTO_FREE char *source = NULL;
    AUTO_FREE char *options = NULL;
    macros_apply(c, target->macros, &source, &options);
    v->dialect = dialect_of_case(c);
    v->dialect.narrow_addresses = target->narrow_addresses;
    set_options(v, xasprintf("%s%s", options,
                             target->single_literals ? " -cl-single-precision-constant" : ""));
    if (!macros_list(c, &v->macros))
        check_add(
            v, SEVERITY_DOUBTFUL, KIND_NOT_PORTABLE, 0,
            "the source asks its compiler for the time, a file's name or what it has, so each "
            "driver may compile other code");
    int r = replace_tree(checker, source, v, error);
    if (r == 0 && v->tree->has_errors && !c->expect_build_fail)
        r = try_later_languages(checker, v, error);
    if (r < 0 || (v->tree->has_errors && c->expect_build_fail))
        return r;
    hidden_note_kernels(c, v);
    if (launches_hidden_kernel(c, v))
        return 0;
    if (v->tree->has_errors) {
        explain_errors(c, target, v);
        return 0;
    }
    r = expand_macros(checker, v, error);
    if (r == 0)
        inspect_tree(c, v);
    if (r == 0 && v->needs_places) {
        AUTO_FREE char *spelled = sequence_give_places(v->tree);
        free(MOVE(v->suspects));
        v->n_suspects = 0;
        r = replace_tree(checker, spelled, v, error);
        if (r == 0)
            sequence_inspect(v);
    }
    v->compiles = r == 0;
    return r;
}

int check_source(struct checker *checker, const struct kernel_case *c, const struct target *target,
                 struct check **ret, struct error *error)
{
    AUTO_CHECK *v = xcalloc(1, sizeof *v);
    if (target)
        v->target = *target;
    struct error cause;
    const int r = c->language->inspect(checker, c, &v->target, v, &cause);
    v->target.macros = NULL;
    v->target.execution = NULL;
    if (r == -ECANCELED)
        return FAIL(error, -r, "%s", cause.message);
    if (r < 0)
        check_leave_open(v, CHECK_UNSUPPORTED,
                         xasprintf("the source could not be read: %s", cause.message));
    *ret = MOVE(v);
    return 0;
}
