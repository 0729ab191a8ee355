/* Drops a pointer level: a variable or a helper's parameter holds the value instead. */
#include "reduce/passes/list.h"

/* From `&x` to `x`, and from any other pointer to what it points at. */
static void dereference(const struct analysis *s, struct edit *e, const struct node *pointer)
{
    const struct node *bare = node_bare(pointer);
    AUTO_FREE char *text = node_text(s->tree, pointer);
    if (bare->kind == NODE_UNARY && str_eq(bare->op, "&"))
        edit_keep(e, pointer, bare->child);
    else
        edit_splice(e, pointer->first, pointer->last, node_size(pointer) == 1 ? "*%s" : "*(%s)",
                    text);
}

static bool repair_use(const struct analysis *s, struct edit *e, const struct node *use)
{
    const struct node *operand, *user = node_user(use, &operand);
    if (user->child != operand)
        return false;
    if (user->kind == NODE_MEMBER)
        edit_splice(e, user->at - 1, user->at - 1, ".");
    else if (user->kind == NODE_INDEX || (user->kind == NODE_UNARY && str_eq(user->op, "*")))
        edit_keep(e, user, use);
    else if (user->kind == NODE_ASSIGN && str_eq(user->op, "="))
        dereference(s, e, operand->next);
    else
        return false;
    return true;
}

static void drop_level(const struct analysis *s, struct edits *out, const struct node *v)
{
    struct edit *e = edit_new(out, v->at, 0);
    edit_splice(e, v->first, v->at - 1, "%s", v->type->element->spelling);
    if (v->init)
        dereference(s, e, v->init);
    if (v->kind == NODE_PARAMETER)
        FOR_USES (call, s, v->parent)
            if (node_child(call, node_position(v)))
                dereference(s, e, node_child(call, node_position(v)));
    FOR_USES (use, s, v)
        if (!repair_use(s, e, use))
            e->bonus = -1e9;
}

static void propose(const struct analysis *s, struct edits *out)
{
    FOR_NODES (v, s->tree) {
        const bool own = (v->kind == NODE_VARIABLE && v->parent->child == v && !v->next) ||
                         (v->kind == NODE_PARAMETER && !v->parent->is_kernel);
        if (own && v->type->kind == TYPE_POINTER && !v->in_macro && v->at != NO_TOKEN &&
            v->at > v->first && analysis_count_uses(s, v) > 0)
            drop_level(s, out, v);
    }
}

const struct pass pass_pointers = { "pointers", propose, NEEDS_TREE, .hazard = 0.6,
                                    .max_tokens = 600 };
