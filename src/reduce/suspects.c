#include "reduce/suspects.h"

#include "lang/kinds.h"

/* A valid kernel has no recursion, but one that hangs the compiler need not be valid. */
#define CALLS_DEEP 3

bool suspect_is_repeatable(const struct node *n)
{
    return n->kind == NODE_IF || n->kind == NODE_SWITCH || n->kind == NODE_STATEMENT ||
           node_is_loop(n);
}

bool suspect_calls_own_function(const struct node *statement)
{
    FOR_SUBTREE (n, statement)
        if (n->kind == NODE_CALL && n->declaration)
            return true;
    return false;
}

static bool reaches_barrier(const struct node *from, uint32_t depth)
{
    FOR_SUBTREE (n, from)
        if (n->kind == NODE_CALL &&
            (n->declaration ? depth > 0 && reaches_barrier(n->declaration, depth - 1)
                            : str_ends(n->name, "barrier")))
            return true;
    return false;
}

enum suspicion suspicion_of(const struct node *statement)
{
    bool branches = false;
    FOR_SUBTREE (n, statement)
        branches |= n->condition || node_is_loop(n);
    if (branches && reaches_barrier(statement, CALLS_DEEP))
        return SUSPICION_BARRIER;
    return branches || suspect_calls_own_function(statement) ? SUSPICION_PATHS : SUSPICION_NONE;
}

bool suspects_have_barrier(const struct tree *tree)
{
    for (size_t i = 0; tree && i < tree->n_nodes; i++)
        if (suspect_is_repeatable(&tree->nodes[i]) &&
            suspicion_of(&tree->nodes[i]) == SUSPICION_BARRIER)
            return true;
    return false;
}
