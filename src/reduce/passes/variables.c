/* Deletes a variable and repairs its uses in the same edit, by constants or another variable. */
#include "reduce/passes/list.h"

#define STAND_INS 2

static bool repair_use(const struct analysis *s, struct edit *e, const struct node *use,
                       bool observed)
{
    const struct node *access = node_access(use);
    if (node_is_number_value(access)) {
        edit_make_constant(e, s, access, observed, !node_is_index(access));
        return true;
    }
    const struct node *statement = node_holder(access);
    if (statement->kind != NODE_STATEMENT)
        return false;
    edit_delete_statement(e, s->tokens, statement);
    return true;
}

static void propose_constants(const struct analysis *s, struct edits *out, const struct node *v)
{
    struct edit *e = edit_new(out, v->at, 0);
    if (v->kind == NODE_VARIABLE)
        edit_delete_declarator(e, s->tokens, v);
    else
        e->bonus = node_size(v);
    bool repaired = v->kind == NODE_VARIABLE || analysis_count_uses(s, v) > 0;
    FOR_USES (use, s, v)
        repaired = repaired && repair_use(s, e, use, true);
    e->risk = 1 + (double)analysis_count_uses(s, v);
    if (!repaired)
        e->bonus = -1e9;
}

static bool is_visible_at(const struct node *v, const struct node *place)
{
    const struct node *scope = v->kind == NODE_PARAMETER ? v->parent : v->parent->parent;
    return v->end <= place && node_contains(scope, place);
}

static bool can_stand_in(const struct type *a, const struct type *b)
{
    if (a->kind != b->kind)
        return false;
    if (a->kind == TYPE_POINTER || a->kind == TYPE_ARRAY)
        return can_stand_in(a->element, b->element) &&
               !(b->element->is_const && !a->element->is_const);
    return a->kind == TYPE_NUMBER ? a->number.width == b->number.width : a->record == b->record;
}

/* The next variable before `from` that may take the place of `n`; NULL if there is none. */
static const struct node *stand_in_before(const struct analysis *s, const struct node *n,
                                          const struct node *from)
{
    for (const struct node *other = from; other-- > s->tree->nodes;)
        if ((other->kind == NODE_VARIABLE || other->kind == NODE_PARAMETER) &&
            other->at != NO_TOKEN && is_visible_at(other, n) && can_stand_in(n->type, other->type))
            return other;
    return NULL;
}

/* A load or a work-item's id is often there only to be unknown to the compiler, as a variable is.
 */
static void propose_for_unknown(const struct analysis *s, struct edits *out, const struct node *n)
{
    const bool unknown =
        n->kind == NODE_INDEX || (n->kind == NODE_CALL && str_starts(n->name, "get_"));
    const struct node *other = unknown && node_is_number_value(n) ? stand_in_before(s, n, n) : NULL;
    if (!other)
        return;
    struct edit *e = edit_new(out, n->last, 1 + (uint64_t)s->ids[other->at]);
    edit_splice(e, n->first, n->last, "%s", other->name);
    e->risk = 10;
}

static void propose_stand_ins(const struct analysis *s, struct edits *out, const struct node *v)
{
    if (analysis_count_uses(s, v) == 0)
        return;
    const struct node *other = v;
    for (uint32_t i = 0; i < STAND_INS && (other = stand_in_before(s, v, other)); i++) {
        struct edit *e = edit_new(out, v->at, 1 + (uint64_t)s->ids[other->at]);
        if (v->kind == NODE_VARIABLE)
            edit_delete_declarator(e, s->tokens, v);
        else
            e->bonus = node_size(v);
        FOR_USES (use, s, v)
            edit_splice(e, use->first, use->last, "%s", other->name);
        e->risk = 15;
    }
}

/* What is left of an unused variable is its initialiser, or the variable without one. */
static void propose_halves(const struct analysis *s, struct edits *out, const struct node *v)
{
    if (!v->init || !token_is(s->tokens, v->init->first - 1, "="))
        return;
    struct edit *e = edit_new(out, v->at, UINT32_MAX);
    edit_delete(e, v->init->first - 1, v->last);
    e->risk = 15;
    if (analysis_count_uses(s, v) == 0 && v->parent->child == v && !v->next &&
        v->init->kind != NODE_LIST) {
        e = edit_new(out, v->at, UINT32_MAX - 1);
        edit_keep(e, v, v->init);
        e->risk = 3;
    }
}

static void propose(const struct analysis *s, struct edits *out)
{
    FOR_NODES (v, s->tree) {
        if (s->finishing)
            propose_for_unknown(s, out, v);
        if ((v->kind != NODE_VARIABLE && v->kind != NODE_PARAMETER) || v->in_macro ||
            v->at == NO_TOKEN)
            continue;
        propose_constants(s, out, v);
        if (s->tokens->count < 400) {
            propose_stand_ins(s, out, v);
            propose_halves(s, out, v);
        }
    }
}

const struct pass pass_variables = { "variables", propose, NEEDS_TREE, .hazard = 0.08,
                                     .density = 2 };
