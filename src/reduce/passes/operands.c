/* Replaces an expression by one of its operands, and shortens lists and assignments. */
#include "reduce/passes/list.h"

static bool fits(const struct node *n, const struct node *operand)
{
    const struct type *want = n->type, *got = operand->type;
    if (node_user(n, NULL)->kind == NODE_STATEMENT)
        return operand->kind != NODE_LITERAL && operand->kind != NODE_NAME;
    if (want->kind == TYPE_POINTER)
        return got->kind == TYPE_POINTER || got->kind == TYPE_ARRAY;
    if (want->kind == TYPE_BOOL || got->kind == TYPE_BOOL)
        return got->kind == TYPE_NUMBER || got->kind == TYPE_BOOL;
    if (want->kind != TYPE_NUMBER || got->kind != TYPE_NUMBER)
        return want->kind == got->kind && want->record == got->record;
    /* A scalar widens to a vector by itself, in most places. */
    return got->number.width == 1 ||
           (got->number.width == want->number.width && (got->number.scalar == want->number.scalar ||
                                                        node_user(n, NULL)->kind == NODE_SWIZZLE));
}

/* The pass for constants knows the value of any other, and puts that in its place. */
static bool is_folded(const struct node *n)
{
    return n->kind == NODE_CAST || n->kind == NODE_VECTOR ||
           (n->kind == NODE_BINARY && n->child->kind == NODE_LITERAL && n->child->next &&
            n->child->next->kind == NODE_LITERAL);
}

static void offer(const struct analysis *s, struct edits *out, const struct node *n,
                  const struct node *operand, double risk)
{
    if (!fits(n, operand) || (operand->kind == NODE_LITERAL && !is_folded(n)))
        return;
    const uint32_t anchor = n->at != NO_TOKEN ? n->at : n->last;
    struct edit *e = edit_new(out, anchor, node_position(operand));
    edit_keep(e, n, operand);
    const bool statement = node_user(n, NULL)->kind == NODE_STATEMENT;
    e->risk = risk * (statement && s->spot.in_argument ? 6 : 1);
}

/* The larger an operand's share, the likelier it holds what matters. */
static void propose_operands(const struct analysis *s, struct edits *out, const struct node *n)
{
    if (node_is_written(n) && n->kind != NODE_SWIZZLE)
        return;
    FOR_CHILDREN (operand, n) {
        const double share = (double)node_size(operand) / node_size(n);
        const bool index =
            n->kind == NODE_INDEX || (n->kind == NODE_CALL && str_starts(n->name, "get_"));
        offer(s, out, n, operand, index ? 3 : n->kind == NODE_CAST ? 0.7 : 2 * (1 - share) + 0.3);
    }
}

/* `a = a + b` is `a += b`, and `a += b` may do as `a = b`. */
static void propose_assignment(const struct analysis *s, struct edits *out, const struct node *n)
{
    const struct node *right = n->child->next;
    if (!str_eq(n->op, "=")) {
        struct edit *e = edit_new(out, n->at, 8);
        edit_splice(e, n->at, n->at, "=");
        e->bonus = 0.5;
    } else if (right->kind == NODE_BINARY && str_has_word("+ - * / % & | ^ << >>", right->op) &&
               node_same_tokens(s->tree, n->child, right->child)) {
        struct edit *e = edit_new(out, n->at, 9);
        edit_splice(e, n->at, right->at, "%s=", right->op);
        e->risk = 0.2;
    }
}

static void propose_shorter_list(const struct analysis *s, struct edits *out, const struct node *n)
{
    const size_t count = node_count_children(n);
    if (count == 1 && n->kind == NODE_LIST && n->parent->kind == NODE_LIST && !n->next)
        edit_keep(edit_new(out, n->first, 14), n, n->child);
    if (count < 2)
        return;
    const struct node *last = node_child(n, count - 1);
    edit_delete(edit_new(out, n->first, 10), n->child->last + 1, last->last);
    if (n->kind == NODE_LIST && count > 2) {
        edit_delete(edit_new(out, last->last, 11), node_child(n, count / 2)->first - 1, last->last);
        edit_delete_listed(edit_new(out, last->last, 12), s->tokens, last->first, last->last);
    }
    /* A vector of one part is that part in every lane. */
    if (n->kind == NODE_VECTOR)
        FOR_CHILDREN (part, n)
            if (part != n->child && part->kind != NODE_LITERAL) {
                struct edit *e = edit_new(out, part->last, 13);
                edit_delete(e, n->child->first, part->first - 1);
                edit_delete(e, part->last + 1, last->last);
            }
}

static void propose(const struct analysis *s, struct edits *out)
{
    FOR_NODES (n, s->tree) {
        if (!node_is_expression(n) || n->in_macro || !n->child || n->kind == NODE_PAREN)
            continue;
        if (n->kind != NODE_LIST && n->parent->step != n)
            propose_operands(s, out, n);
        if (n->kind == NODE_ASSIGN && n->child->next && *n->op && n->parent->step != n)
            propose_assignment(s, out, n);
        else if (n->kind == NODE_LIST || n->kind == NODE_VECTOR)
            propose_shorter_list(s, out, n);
    }
}

const struct pass pass_operands = { "operands", propose, NEEDS_TREE, .hazard = 0.3,
                                    .density = 1.5 };
