#include "check/inspect.h"

#include "check/sequence.h"
#include "lang/expression.h"
#include "lang/kinds.h"
#include "lang/options.h"

static uint32_t line_of(const struct check *v, uint32_t token)
{
    return v->tree->tokens.items[token].line;
}

static bool is_long_long(const struct tokens *t, uint32_t i)
{
    if (t->items[i].kind != TOKEN_NUMBER)
        return token_is(t, i, "long") && token_is(t, i + 1, "long");
    AUTO_FREE char *number = token_text(t, i);
    return strcasestr(number, "ll") != NULL;
}

static void inspect_tokens(struct check *v)
{
    const struct tokens *t = &v->tree->tokens;
    for (uint32_t i = 0; i < t->count; i++) {
        if (is_long_long(t, i)) {
            check_add(v, SEVERITY_NOTE, KIND_NOT_PORTABLE, t->items[i].line,
                      "`long long` is reserved in OpenCL C, and has 128 bits where it works; "
                      "`long` has 64")
                ->excuses = EXCUSES_BUILD;
            return;
        }
    }
}

static void inspect_diagnostics(struct check *v)
{
    static const struct {
        const char *option, *kind;
        enum severity severity;
    } faults[] = {
        { "-Wunsequenced", "unsequenced", SEVERITY_UNDEFINED },
        { "-Winteger-overflow", "signed-overflow", SEVERITY_UNDEFINED },
        { "-Wimplicit-function-declaration", "compile-error", SEVERITY_UNDEFINED },
        { "-Wformat", KIND_NOT_PORTABLE, SEVERITY_DOUBTFUL },
        { "-Wformat-insufficient-args", "bad-argument", SEVERITY_UNDEFINED },
        { "-Wformat-invalid-specifier", "bad-argument", SEVERITY_UNDEFINED },
        { "-Wimplicit-int", KIND_NOT_PORTABLE, SEVERITY_DOUBTFUL },
        { "-Wint-conversion", KIND_NOT_PORTABLE, SEVERITY_DOUBTFUL },
        { "-Wmultichar", KIND_NOT_PORTABLE, SEVERITY_DOUBTFUL },
    };
    for (size_t i = 0; i < v->tree->n_diagnostics; i++) {
        const struct diagnostic *d = &v->tree->diagnostics[i];
        for (size_t f = 0; f < ARRAY_SIZE(faults); f++)
            if (str_eq(d->option, faults[f].option))
                check_add(v, faults[f].severity, faults[f].kind, d->line, "%s", d->message);
    }
}

bool builtin_needs_12(const char *name)
{
    return str_has_word("printf popcount get_image_array_size", name);
}

static bool calls(const struct node *function, const struct node *target, bool *seen,
                  const struct node *nodes)
{
    FOR_SUBTREE (n, function) {
        const struct node *callee = n->kind == NODE_CALL ? n->declaration : NULL;
        if (callee == target)
            return true;
        if (callee && !seen[callee - nodes]) {
            seen[callee - nodes] = true;
            if (calls(callee, target, seen, nodes))
                return true;
        }
    }
    return false;
}

void inspect_recursion(const struct node *function, struct check *v)
{
    AUTO_FREE bool *seen = xcalloc(v->tree->n_nodes, sizeof *seen);
    if (calls(function, function, seen, v->tree->nodes))
        check_add(v, SEVERITY_UNDEFINED, "recursion", line_of(v, function->first),
                  "%s calls itself, which OpenCL does not allow", function->name);
}

static void inspect_call(const struct kernel_case *c, const struct node *call, struct check *v)
{
    const uint32_t line = line_of(v, call->first);
    if (call->declaration && !call->declaration->body && call->declaration->kind == NODE_FUNCTION)
        check_add(v, SEVERITY_DOUBTFUL, KIND_NOT_PORTABLE, line, "%s is declared but never defined",
                  call->name)
            ->excuses = EXCUSES_BUILD;
    if (call->declaration)
        return;
    if (c->clc_version_min < 12 && builtin_needs_12(call->name))
        check_add(v, SEVERITY_NOTE, KIND_NOT_PORTABLE, line,
                  "%s needs OpenCL C 1.2, which older devices lack", call->name);
    /* OpenCL's own macros, such as INFINITY, are made of them. */
    if (str_starts(call->name, "__builtin_") && !call->in_macro)
        check_add(v, SEVERITY_DOUBTFUL, KIND_NOT_PORTABLE, line, "%s is not part of OpenCL C",
                  call->name)
            ->excuses = EXCUSES_BUILD;
}

/* Clang asks for the pragma only where a half is declared or loaded. */
static void inspect_halves(struct check *v)
{
    if (strstr(v->tree->tokens.text, "cl_khr_fp16"))
        return;
    FOR_NODES (n, v->tree) {
        const bool computes = n->kind == NODE_CALL || n->kind == NODE_BINARY ||
                              n->kind == NODE_ASSIGN || n->kind == NODE_VECTOR;
        if (computes && n->type->kind == TYPE_NUMBER && n->type->number.scalar == SCALAR_HALF) {
            check_add(v, SEVERITY_NOTE, KIND_NOT_PORTABLE, line_of(v, n->first),
                      "a value of type half needs `#pragma OPENCL EXTENSION cl_khr_fp16 : enable`")
                ->excuses = EXCUSES_BUILD;
            return;
        }
    }
}

void inspect_tree(const struct kernel_case *c, struct check *v)
{
    AUTO_FREE char *vendor = options_select(c->options, OPTION_VENDOR);
    if (*vendor)
        check_add(v, SEVERITY_NOTE, KIND_NOT_PORTABLE, 0, "OpenCL does not define %s", vendor);
    inspect_diagnostics(v);
    FOR_NODES (n, v->tree) {
        if (n->kind == NODE_FUNCTION && n->body)
            inspect_recursion(n, v);
        else if (n->kind == NODE_CALL)
            inspect_call(c, n, v);
    }
    inspect_tokens(v);
    inspect_halves(v);
    sequence_inspect(v);
}
