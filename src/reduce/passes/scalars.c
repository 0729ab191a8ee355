/* Splits a struct, an array or a vector into the scalars that are used. */
#include "reduce/passes/list.h"

/* The `v.f`, `v[i]`, `*v` or `v.x` that holds the name; NULL if the whole is used. */
static const struct node *selection_of(const struct node *use)
{
    const struct node *user = use->parent;
    const bool selects = user->kind == NODE_MEMBER || user->kind == NODE_INDEX ||
                         (user->kind == NODE_UNARY && str_eq(user->op, "*")) ||
                         (user->kind == NODE_SWIZZLE && user->type->number.width == 1);
    return selects && user->child == use && user->type->kind != TYPE_ARRAY ? user : NULL;
}

static uint32_t field_position(const struct node *field)
{
    const struct node *record = node_enclosing(field, NODE_RECORD);
    uint32_t position = 0;
    for (const struct node *n = record; n < field; n++)
        position += n->kind == NODE_FIELD && node_enclosing(n, NODE_RECORD) == record;
    return position;
}

/* What the part starts as; NULL if the variable has no initialiser. The caller frees it. */
static char *initial_text(const struct analysis *s, const struct node *v,
                          const struct node *selection)
{
    if (!v->init)
        return NULL;
    if (v->init->kind != NODE_LIST && v->init->kind != NODE_VECTOR) {
        AUTO_FREE char *whole = node_text(s->tree, v->init);
        AUTO_FREE char *selector =
            tokens_text(s->tokens, selection->child->last + 1, selection->last);
        return xasprintf("(%s)%s", whole, selector);
    }
    uint64_t position = selection->declaration ? field_position(selection->declaration) : 0;
    if (selection->kind == NODE_INDEX) {
        AUTO_FREE char *index = node_text(s->tree, selection->child->next);
        position = strtoull(index, NULL, 0);
    }
    const struct node *part = node_child(v->init, position);
    return part ? node_text(s->tree, part) : xstrdup("0");
}

/* Fields and constant indices get a variable each. Other selections all share one. */
static char *part_name(const struct analysis *s, const struct node *v, const struct node *selection,
                       bool shared)
{
    if (shared)
        return xstrdup(v->name);
    AUTO_FREE char *selector = selection->kind == NODE_UNARY
                                   ? xstrdup("0")
                                   : token_text(s->tokens, selection->child->last + 2);
    return xasprintf("%s_%s", v->name, selector);
}

static void split(const struct analysis *s, struct edits *out, const struct node *v, bool shared)
{
    AUTO_STRINGS parts = { 0 };
    AUTO_BUF declarations = { 0 };
    struct edit *e = edit_new(out, v->at, shared);
    FOR_USES (use, s, v) {
        const struct node *selection = selection_of(use);
        AUTO_FREE char *name = part_name(s, v, selection, shared);
        edit_splice(e, selection->first, selection->last, "%s", name);
        if (strings_has(&parts, name))
            continue;
        AUTO_FREE char *init = initial_text(s, v, selection);
        const char *space = v->type->space == SPACE_LOCAL      ? "local"
                            : v->type->space == SPACE_CONSTANT ? "constant"
                                                               : "";
        buf_addf(&declarations, "%s %s %s %s %s;", space, selection->type->spelling, name,
                 init ? "=" : "", init ? init : "");
        strings_add(&parts, name);
    }
    edit_splice(e, v->parent->first, v->parent->last, "%s", buf_text(&declarations));
    /* The type may then go too. */
    e->bonus = !shared && parts.count == 1 ? -1e9 : v->type->record ? 3 : 0;
}

static void propose_for(const struct analysis *s, struct edits *out, const struct node *v)
{
    bool distinct = true;
    FOR_USES (use, s, v) {
        const struct node *selection = selection_of(use);
        if (!selection || selection->in_macro)
            return;
        distinct &= selection->kind != NODE_INDEX || selection->child->next->kind == NODE_LITERAL;
    }
    split(s, out, v, true);
    if (distinct)
        split(s, out, v, false);
}

static void propose(const struct analysis *s, struct edits *out)
{
    FOR_NODES (v, s->tree)
        if (v->kind == NODE_VARIABLE && v->type->kind != TYPE_POINTER && !v->in_macro &&
            v->at != NO_TOKEN && declarator_is_alone(v) && analysis_count_uses(s, v) > 0)
            propose_for(s, out, v);
}

const struct pass pass_scalars = { "scalars", propose, NEEDS_TREE, .hazard = 0.5,
                                   .max_tokens = 600 };
