/* Removes, in one edit, the branches and the statements that no work-item of a reference run
 * reached. */
#include "reduce/passes/list.h"

/* Others leave no instruction even when they are reached, or are reached from elsewhere. */
static bool is_removable(const struct node *statement)
{
    bool acts = false;
    FOR_SUBTREE (n, statement) {
        acts |= n->kind == NODE_ASSIGN || n->kind == NODE_CALL || n->kind == NODE_RETURN ||
                n->kind == NODE_BREAK || n->kind == NODE_CONTINUE || n->kind == NODE_GOTO;
    }
    return acts && statement->kind != NODE_DECLARATION && !statement->in_macro &&
           !node_is_jumped_into(statement);
}

static void visit(const struct analysis *s, struct edit *e, const struct node *parent)
{
    FOR_CHILDREN (n, parent) {
        if (node_is_expression(n) || n->kind == NODE_DECLARATION)
            continue;
        if (parent->kind != NODE_FUNCTION && analysis_never_ran(s, n) && is_removable(n))
            edit_delete_statement(e, s->tokens, n);
        else
            visit(s, e, n);
    }
}

static void propose(const struct analysis *s, struct edits *out)
{
    struct edit *e = edit_new(out, NO_TOKEN, 0);
    FOR_CHILDREN (function, s->tree->nodes)
        if (function->kind == NODE_FUNCTION && !analysis_never_ran(s, function))
            visit(s, e, function);
}

const struct pass pass_unexecuted = { "unexecuted", propose, NEEDS_TREE, .hazard = 0.1,
                                      .density = 0.7 };
