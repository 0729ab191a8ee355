#include "check/hidden.h"

#include <inttypes.h>

#include "check/macros.h"

#define NOTES_MAX 16

/* kernel = "kernel" { attribute | "void" } NAME "(" */
static char *kernel_at(const struct tokens *t, uint32_t at)
{
    if (!token_in(t, at, "kernel __kernel"))
        return NULL;
    for (at++; token_in(t, at, "void __attribute__ __attribute"); at++)
        for (int depth = 0; at + 1 < t->count && (depth > 0 || token_is(t, at + 1, "(")); at++)
            depth += token_is(t, at + 1, "(") - token_is(t, at + 1, ")");
    return token_is(t, at + 1, "(") && t->items[at].kind == TOKEN_WORD ? token_text(t, at) : NULL;
}

/* The option that makes the test of the macro at `at` come out as `wanted`. */
static void add_option(const struct tokens *t, uint32_t at, bool wanted, struct buf *out)
{
    AUTO_FREE char *word = token_text(t, at);
    const char *name = macros_own_name(word);
    uint32_t first = at - token_is(t, at - 1, "(");
    first -= token_is(t, first - 1, "defined");
    wanted ^= token_in(t, first - 1, "! ifndef");
    const bool is_compared = token_in(t, at + 1, "== >= > <= < !=") && at + 2 < t->count;
    AUTO_FREE char *operand = is_compared ? token_text(t, at + 2) : NULL;
    if (str_has_word("__OPENCL_VERSION__ __OPENCL_C_VERSION__", name)) {
        buf_join(out, " ", is_compared && strchr(operand, '3') ? "-cl-std=CL3.0" : "-cl-std=CL2.0");
    } else if (str_has_word("__cplusplus __OPENCL_CPP_VERSION__", name) && wanted) {
        buf_join(out, " ", "-cl-std=CLC++");
    } else if (is_compared && t->items[at + 2].kind == TOKEN_NUMBER) {
        const int step = wanted ? token_in(t, at + 1, "> !=") - token_is(t, at + 1, "<")
                                : token_in(t, at + 1, "<= ==") - token_is(t, at + 1, ">=");
        buf_addf(out, "%s-D%s=%" PRId64, out->length ? " " : "", name,
                 (int64_t)(strtoull(operand, NULL, 0) + (uint64_t)step));
    } else {
        buf_addf(out, "%s-%c%s", out->length ? " " : "", wanted ? 'D' : 'U', name);
    }
}

/* `at` is the # of the test, which must come out as `wanted`. */
static void add_options(const struct tokens *t, uint32_t at, bool wanted, struct buf *out)
{
    for (uint32_t i = at + 2, end = tokens_line_end(t, at); i < end; i++) {
        if (token_is(t, i, wanted ? "||" : "&&"))
            return;
        if (t->items[i].kind == TOKEN_WORD && !token_is(t, i, "defined") &&
            !token_in(t, i - 1, "== >= > <= < !="))
            add_option(t, i, wanted, out);
    }
}

/* Of the conditionals around a token, from the inside out, as far as `first`. Gives the line. */
static uint32_t explain(const struct tokens *t, uint32_t first, uint32_t at, struct buf *options)
{
    uint32_t line = 0;
    int depth = 0;
    bool in_else = false, is_answered = false;
    for (uint32_t i = at; i-- > 0 && (i >= first || in_else);) {
        const int nesting = directive_nesting(t, i);
        if (depth > 0 || nesting < 0) {
            depth -= nesting;
        } else if (token_is_directive(t, i, "else")) {
            in_else = true;
        } else if (nesting > 0 || token_is_directive(t, i, "elif")) {
            if (!is_answered) {
                add_options(t, i, !in_else, options);
                line = t->items[i].line;
            }
            in_else = false;
            is_answered = nesting == 0;
        }
    }
    return line;
}

static void note_kernel(struct check *v, uint32_t first, uint32_t at, const char *name)
{
    AUTO_BUF options = { 0 };
    const uint32_t line = explain(&v->tree->tokens, first, at, &options);
    if (options.length > 0)
        check_add(v, SEVERITY_NOTE, KIND_HIDDEN, line,
                  "%s is hidden by this #if; --options '%s' would show it", name, options.data);
    else
        check_add(v, SEVERITY_NOTE, KIND_HIDDEN, line,
                  "%s is hidden by this #if, which no option changes", name);
}

static bool is_wanted(const struct kernel_case *c, const char *name)
{
    for (size_t i = 0; i < c->n_launches; i++)
        if (str_eq(c->launches[i].kernel, name))
            return true;
    return c->bare;
}

void hidden_note_kernels(const struct kernel_case *c, struct check *v)
{
    const struct tree *tree = v->tree;
    const struct tokens *t = &tree->tokens;
    size_t looked_up = 0;
    for (size_t i = 0; i < tree->n_skipped; i++) {
        const uint32_t first = tokens_from(t, tree->skipped[i].begin);
        const uint32_t end = tokens_from(t, tree->skipped[i].end);
        for (uint32_t at = first; at < end && looked_up < NOTES_MAX; at++) {
            AUTO_FREE char *name = kernel_at(t, at);
            if (!name || !is_wanted(c, name))
                continue;
            looked_up++;
            if (!tree_function(tree, name) && !hidden_find(v, name))
                note_kernel(v, first, at, name);
        }
    }
}

const struct problem *hidden_find(const struct check *v, const char *kernel)
{
    for (const struct problem *p = v->problems; p && p < v->problems + v->n_problems; p++)
        if (str_eq(p->kind, KIND_HIDDEN) &&
            (!kernel || (str_starts(p->message, kernel) && p->message[strlen(kernel)] == ' ')))
            return p;
    return NULL;
}
