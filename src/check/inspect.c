#include "check/inspect.h"

#include "check/sequence.h"
#include "driver/stacks/list.h"
#include "lang/expression.h"
#include "lang/kinds.h"
#include "lang/options.h"

static uint32_t line_of(const struct check *v, uint32_t token)
{
    return v->tree->tokens.items[token].line;
}

/* Names that the implementation defines, or not, as it likes. */
static bool is_device_macro(const char *name)
{
    return (str_starts(name, "__") && !str_has_word("__cplusplus __FILE__ __LINE__", name) &&
            !str_ends(name, "_H__") && !str_ends(name, "_H")) ||
           str_starts(name, "cl_") || str_starts(name, "CL_VERSION") ||
           str_starts(name, "FP_FAST") || stacks_define_macro(name);
}

bool source_asks_the_device(const struct tokens *t)
{
    bool in_condition = false;
    for (uint32_t i = 0; i < t->count; i++) {
        if (t->items[i].line_start)
            in_condition = token_is(t, i, "#") && token_in(t, i + 1, "if ifdef ifndef elif");
        AUTO_FREE char *name = in_condition ? token_text(t, i) : NULL;
        if ((name && is_device_macro(name)) ||
            token_in(t, i, "__OPENCL_VERSION__ __OPENCL_C_VERSION__ __FILE__ __DATE__ __TIME__"))
            return true;
    }
    return false;
}

static bool is_long_long(const struct tokens *t, uint32_t i)
{
    if (t->items[i].kind != TOKEN_NUMBER)
        return token_is(t, i, "long") && token_is(t, i + 1, "long");
    AUTO_FREE char *number = token_text(t, i);
    return strcasestr(number, "ll") != NULL;
}

void inspect_tokens(struct check *v)
{
    const struct tokens *t = &v->tree->tokens;
    for (uint32_t i = 0; i < t->count; i++)
        if (is_long_long(t, i))
            check_add(v, SEVERITY_DOUBTFUL, KIND_NOT_PORTABLE, t->items[i].line,
                      "`long long` is reserved in OpenCL C, and has 128 bits where it works; "
                      "`long` has 64");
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

static void inspect_function(const struct node *function, struct check *v)
{
    AUTO_FREE bool *seen = xcalloc(v->tree->n_nodes, sizeof *seen);
    if (calls(function, function, seen, v->tree->nodes))
        check_add(v, SEVERITY_UNDEFINED, "recursion", line_of(v, function->first),
                  "%s calls itself, which OpenCL C does not allow", function->name);
}

/* Whether the function runs in a launch that gives no work-group size. */
static bool has_open_group_size(const struct kernel_case *c, const struct tree *tree,
                                const struct node *function)
{
    for (const struct launch *l = c->launches; l && l < c->launches + c->n_launches; l++) {
        const struct node *kernel =
            l->has_local || launch_items(l) == 1 ? NULL : tree_function(tree, l->kernel);
        AUTO_FREE bool *seen = kernel ? xcalloc(tree->n_nodes, sizeof *seen) : NULL;
        if (kernel && (kernel == function || calls(kernel, function, seen, tree->nodes)))
            return true;
    }
    return false;
}

static void inspect_call(const struct kernel_case *c, const struct node *call, struct check *v)
{
    const uint32_t line = line_of(v, call->first);
    if (call->declaration && !call->declaration->body && call->declaration->kind == NODE_FUNCTION)
        check_add(v, SEVERITY_DOUBTFUL, KIND_NOT_PORTABLE, line, "%s is declared but never defined",
                  call->name);
    if (call->declaration)
        return;
    if (c->clc_version_min < 12 && builtin_needs_12(call->name))
        check_add(v, SEVERITY_NOTE, KIND_NOT_PORTABLE, line,
                  "%s needs OpenCL C 1.2, which older devices lack", call->name);
    if (str_starts(call->name, "__builtin_") && !str_eq(call->name, "__builtin_astype"))
        check_add(v, SEVERITY_DOUBTFUL, KIND_NOT_PORTABLE, line, "%s is not part of OpenCL C",
                  call->name);
    if (str_has_word("get_local_id get_local_size get_group_id get_num_groups barrier",
                     call->name) &&
        has_open_group_size(c, v->tree, node_enclosing(call, NODE_FUNCTION)))
        check_add(v, SEVERITY_DOUBTFUL, "group-size", line,
                  "%s depends on the work-group size, which the case leaves to the driver; "
                  "give local_size",
                  call->name);
}

static bool holds_mixed_types(const struct node *record)
{
    const struct type *first = NULL;
    FOR_SUBTREE (field, record) {
        if (field->kind != NODE_FIELD || node_enclosing(field, NODE_RECORD) != record)
            continue;
        const struct type *t = field->type;
        while (t->kind == TYPE_ARRAY)
            t = t->element;
        if (first && (t->kind != first->kind || t->size != first->size ||
                      type_is_integer(t) != type_is_integer(first)))
            return true;
        first = t;
    }
    return false;
}

/* Whether a pointer to the member, or into it, is made and not used on the spot. */
static bool escapes(const struct node *member)
{
    const struct node *part, *user = node_user(member, &part);
    while ((user->kind == NODE_INDEX && user->child == part) || user->kind == NODE_MEMBER) {
        if (node_bare(part)->type->kind == TYPE_POINTER)
            return false;
        user = node_user(user, &part);
    }
    return (user->kind == NODE_UNARY && str_eq(user->op, "&")) ||
           (part->type->kind == TYPE_ARRAY && part->converted->kind == TYPE_POINTER);
}

/* Compilers take a pointer's type at its word, and the checker does not. Bytes may alias anything.
 */
static void inspect_member(const struct node *member, struct check *v)
{
    const struct node *field = member->declaration;
    const struct node *record = field ? node_enclosing(field, NODE_RECORD) : NULL;
    const struct type *t = member->type;
    while (t->kind == TYPE_ARRAY)
        t = t->element;
    if (record && token_is(&v->tree->tokens, record->at, "union") && t->size > 1 &&
        holds_mixed_types(record) && escapes(member))
        check_add(v, SEVERITY_DOUBTFUL, "aliasing", line_of(v, member->first),
                  "a pointer to %s need not see what is stored through the union's other "
                  "members; go through the union itself",
                  member->name);
}

void inspect_tree(const struct kernel_case *c, struct check *v)
{
    AUTO_FREE char *vendor = options_select(c->options, OPTION_VENDOR);
    if (*vendor)
        check_add(v, SEVERITY_NOTE, KIND_NOT_PORTABLE, 0, "OpenCL does not define %s", vendor);
    inspect_diagnostics(v);
    FOR_NODES (n, v->tree) {
        if (n->kind == NODE_FUNCTION && n->body)
            inspect_function(n, v);
        else if (n->kind == NODE_CALL)
            inspect_call(c, n, v);
        else if (n->kind == NODE_MEMBER)
            inspect_member(n, v);
    }
    inspect_tokens(v);
    sequence_inspect(v);
}
