#include "check/sequence.h"

#include "lang/expression.h"

/* Whether the function may store through one of its pointer parameters. */
static bool stores_through_pointer(const struct node *function, uint32_t depth)
{
    FOR_SUBTREE (n, function) {
        const struct node *target = node_store_target(n);
        if (target && !lvalue_variable(target))
            return true;
        const bool opaque = n->kind == NODE_CALL && !n->declaration && builtin_has_effect(n->name);
        if (opaque || (n->kind == NODE_CALL && n->declaration && depth < 8 &&
                       stores_through_pointer(n->declaration, depth + 1)))
            return true;
    }
    return false;
}

/* The variable that a pointer argument points into, or that holds the pointer. */
static const struct node *argument_root(const struct node *argument)
{
    FOR_SUBTREE (n, argument)
        if (n->kind == NODE_NAME)
            return n->declaration;
    return NULL;
}

static const struct node *lent_variable(const struct node *call, const struct node *other)
{
    FOR_CHILDREN (argument, call) {
        const struct type *type = argument->converted;
        if (type->kind != TYPE_POINTER || type->element->is_const)
            continue;
        const struct node *root = argument_root(argument);
        FOR_SUBTREE (n, other)
            if (root && n->kind == NODE_NAME && n->declaration == root)
                return root;
    }
    return NULL;
}

static bool mentions(const struct tree *tree, const struct node *within, const struct node *lvalue)
{
    FOR_SUBTREE (n, within)
        if (node_same_tokens(tree, node_bare(n), lvalue))
            return true;
    return false;
}

/* `stored` is what the operator itself stores to: its place is computed, but it is not read. */
static void inspect_pair(const struct node *writer, const struct node *other,
                         const struct node *stored, struct check *v)
{
    FOR_SUBTREE (n, writer) {
        const uint32_t line = v->tree->tokens.items[n->first].line;
        const struct node *target = node_store_target(n);
        if (target && target->kind != NODE_NAME && !node_has_effect(target) &&
            mentions(v->tree, other, target)) {
            AUTO_FREE char *text = node_text(v->tree, target);
            check_add(v, SEVERITY_UNDEFINED, "unsequenced", line,
                      "%s is modified and also used, with no sequence point between", text);
        }
        const bool helper = n->kind == NODE_CALL && n->declaration && other != stored;
        const struct node *lent = helper ? lent_variable(n, other) : NULL;
        if (lent && stores_through_pointer(n->declaration, 0))
            check_add(v, SEVERITY_DOUBTFUL, "evaluation-order", line,
                      "%s may change what %s holds before or after the rest of the expression "
                      "uses it; give the call a statement of its own",
                      n->name, lent->name);
    }
}

static bool operands_are_unordered(const struct node *n)
{
    if (n->kind == NODE_BINARY)
        return !str_has_word("&& || ,", n->op);
    return n->kind == NODE_ASSIGN || n->kind == NODE_CALL || n->kind == NODE_INDEX ||
           n->kind == NODE_VECTOR;
}

void sequence_inspect(struct check *v)
{
    FOR_NODES (n, v->tree) {
        if (!operands_are_unordered(n))
            continue;
        const struct node *stored = str_eq(n->op, "=") ? n->child : NULL;
        FOR_CHILDREN (writer, n)
            if (node_has_effect(writer))
                FOR_CHILDREN (other, n)
                    if (other != writer)
                        inspect_pair(writer, other, stored, v);
    }
}
