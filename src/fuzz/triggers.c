#include "fuzz/triggers.h"

#include "culprit/constructs.h"
#include "fuzz/rewrites/terms.h"
#include "reduce/pass.h"

static const struct pass defusing = { .name = "defuse" };

static bool is_named(const struct construct *c, const json_t *names)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        if (str_eq(json_string_value(json_array_get(names, i)), c->name))
            return true;
    return false;
}

bool triggers_are_in(const struct tree *tree, const json_t *cause)
{
    AUTO_CONSTRUCTS all = { 0 };
    AUTO_STRINGS names = { 0 };
    constructs_find(tree, &all);
    constructs_names(&all, &names);
    for (size_t i = 0; i < json_array_size(cause); i++)
        if (!strings_has(&names, json_string_value(json_array_get(cause, i))))
            return false;
    return json_array_size(cause) > 0;
}

static bool can_go(const struct node *n)
{
    return (n->kind == NODE_CALL || n->kind == NODE_BINARY) && n->type->kind == TYPE_NUMBER &&
           !n->in_macro &&
           !(n->kind == NODE_CALL && (n->declaration || builtin_has_effect(n->name)));
}

bool triggers_can_go(const struct tree *tree, const json_t *cause)
{
    AUTO_CONSTRUCTS all = { 0 };
    constructs_find(tree, &all);
    bool any = false;
    for (size_t i = 0; i < all.count; i++)
        any |= is_named(&all.items[i], cause) && can_go(all.items[i].node);
    return any && triggers_are_in(tree, cause);
}

/* An operand keeps the rest of the kernel alive, and with it any other bug. */
static void take_out(const struct analysis *s, struct edit *e, const struct node *n)
{
    const struct node *kept = NULL;
    FOR_CHILDREN (operand, n)
        if (operand->type->kind == TYPE_NUMBER &&
            types_match(operand->type->number, n->type->number) &&
            (!kept || node_size(operand) > node_size(kept)))
            kept = operand;
    if (!kept) {
        edit_make_constant(e, s, n, false, 1);
    } else if (n->kind == NODE_CALL) {
        /* The operand may itself give way to one that binds less tightly. */
        edit_splice(e, n->first, kept->first - 1, "(");
        edit_splice(e, kept->last + 1, n->last, ")");
    } else {
        edit_keep(e, n, kept);
    }
}

struct kernel_case *triggers_take_out(struct candidate *k, const json_t *names)
{
    const struct tree *tree = candidate_tree(k);
    if (!tree || !k->c->language->is_source)
        return NULL;
    candidate_number(k);
    AUTO(analysis_clear) struct analysis s;
    candidate_analysis(k, &tree->tokens, &s);
    AUTO_EDITS edits = { .analysis = &s, .pass = &defusing };
    struct edit *e = edit_new(&edits, NO_TOKEN, 0);
    AUTO_CONSTRUCTS all = { 0 };
    constructs_find(tree, &all);
    /* Of two splices that start together the later is made, so the outer comes last. */
    for (size_t i = all.count; i-- > 0;)
        if (is_named(&all.items[i], names) && can_go(all.items[i].node))
            take_out(&s, e, all.items[i].node);
    atomic_uint ids = 0;
    return edits_apply(&s, &(const struct edit *){ e }, 1, &ids, NULL);
}
