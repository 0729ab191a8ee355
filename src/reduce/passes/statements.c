/* Deletes a statement, a function that nothing calls, or a pragma. */
#include "reduce/passes/list.h"

static bool is_statement(const struct node *n)
{
    const struct node *parent = n->parent;
    return parent && !node_is_expression(n) && n->kind != NODE_DECLARATION &&
           (parent->kind == NODE_BLOCK || parent->otherwise == n ||
            (parent->body == n && parent->kind != NODE_FUNCTION));
}

static void propose_statement(const struct analysis *s, struct edits *out, const struct node *n)
{
    const struct node *parent = n->parent;
    /* Deleting the statement around it does more. */
    if (parent->body == n && (parent->kind == NODE_IF || node_is_loop(parent)) &&
        !parent->otherwise && node_size(n) < 3)
        return;
    struct edit *e = edit_new(out, n->last, n->kind);
    edit_delete_statement(e, s->tokens, n);
    FOR_SUBTREE (label, n)
        if (label->kind == NODE_LABEL)
            FOR_USES (jump, s, label)
                edit_delete_statement(e, s->tokens, jump);

    /* A result has to leave the kernel somewhere. */
    const struct node *target = n->kind == NODE_STATEMENT ? node_store_target(n->child) : NULL;
    const bool last = !n->next && parent->parent && parent->parent->kind == NODE_FUNCTION;
    if (last && ((target && !lvalue_variable(target)) || (n->kind == NODE_RETURN && n->child)))
        e->risk = 30;
}

static void propose(const struct analysis *s, struct edits *out)
{
    FOR_NODES (n, s->tree) {
        if (is_statement(n))
            propose_statement(s, out, n);
        else if (n->kind == NODE_FUNCTION && analysis_count_uses(s, n) == 0 &&
                 (s->c->n_launches > 0 ? !analysis_is_entry(s, n)
                                       : n->next || n->parent->child != n))
            edit_delete(edit_new(out, n->last, n->kind), n->first, n->last);
    }
    for (uint32_t i = 0; i < s->tokens->count; i++)
        if (s->tokens->items[i].directive && s->tokens->items[i].line_start)
            edit_delete(edit_new(out, i, 0), i, tokens_line_end(s->tokens, i) - 1);
}

const struct pass pass_statements = { "statements", propose, NEEDS_TREE, .hazard = 0.02,
                                      .density = 2 };
