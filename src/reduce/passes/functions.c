/*
 * Deletes a helper and makes its calls constants, drops a return value that nothing uses, or makes
 * a helper the kernel.
 */
#include "reduce/passes/list.h"

static void delete_function(const struct analysis *s, struct edits *out,
                            const struct node *function)
{
    struct edit *e = edit_new(out, function->at, 0);
    FOR_CHILDREN (top, s->tree->nodes)
        if (top->kind == NODE_FUNCTION && str_eq(top->name, function->name))
            edit_delete(e, top->first, top->last);
    FOR_USES (call, s, function) {
        const struct node *user = node_user(call, NULL);
        if (user->kind == NODE_STATEMENT)
            edit_delete_statement(e, s->tokens, user);
        else if (call->type->kind == TYPE_RECORD)
            edit_splice(e, call->first, call->last, "(%s){0}", call->type->spelling);
        else
            edit_make_constant(e, s, call, true, 0);
    }
}

static void drop_result(const struct analysis *s, struct edits *out, const struct node *function)
{
    FOR_USES (call, s, function)
        if (node_user(call, NULL)->kind != NODE_STATEMENT)
            return;
    struct edit *e = edit_new(out, function->at, 1);
    uint32_t type = function->at;
    while (type > function->first && !token_in(s->tokens, type - 1, ") static inline"))
        type--;
    if (type < function->at)
        edit_splice(e, type, function->at - 1, "void");
    FOR_SUBTREE (n, function)
        if (n->kind == NODE_RETURN && n->child && n->end == function->end)
            edit_delete(e, n->first, n->first);
        else if (n->kind == NODE_RETURN && n->child)
            edit_delete(e, n->child->first, n->child->last);
}

/* A program that is only built keeps a kernel, which may as well be the function that matters. */
static void replace_empty_kernel(const struct analysis *s, struct edits *out,
                                 const struct node *function)
{
    FOR_CHILDREN (kernel, s->tree->nodes) {
        if (!kernel->is_kernel || !kernel->body || kernel->body->child)
            continue;
        struct edit *e = edit_new(out, function->at, 2);
        edit_splice(e, function->first, function->at - 1, "kernel void");
        edit_delete(e, kernel->first, kernel->last);
        return;
    }
}

static void propose(const struct analysis *s, struct edits *out)
{
    FOR_CHILDREN (function, s->tree->nodes) {
        if (function->kind != NODE_FUNCTION || !function->body || function->in_macro ||
            analysis_is_entry(s, function))
            continue;
        if (analysis_count_uses(s, function) > 0)
            delete_function(s, out, function);
        if (function->type->kind != TYPE_VOID)
            drop_result(s, out, function);
        else if (s->c->n_launches == 0)
            replace_empty_kernel(s, out, function);
    }
}

const struct pass pass_functions = { "functions", propose, NEEDS_TREE, .hazard = 0.1,
                                     .density = 2 };
