/* Drops a field of a struct or union, with its initialisers and its uses. */
#include "reduce/passes/list.h"

static void drop_field(const struct analysis *s, struct edits *out, const struct node *record,
                       const struct node *field, uint32_t position)
{
    struct edit *e = edit_new(out, field->at, 0);
    edit_delete_declarator(e, s->tokens, field);
    FOR_NODES (list, s->tree) {
        const struct node *part = list->kind == NODE_LIST && list->type->record == record
                                      ? node_child(list, position)
                                      : NULL;
        if (part && list->child->next)
            edit_delete_listed(e, s->tokens, part->first, part->last);
        else if (part)
            edit_splice(e, part->first, part->last, "0");
    }
    FOR_USES (use, s, field) {
        const struct node *user = node_user(use, NULL);
        if (node_is_number_value(use))
            edit_make_constant(e, s, use, true, 1);
        else if (user->parent->kind == NODE_STATEMENT)
            edit_delete_statement(e, s->tokens, user->parent);
    }
    e->risk = analysis_count_uses(s, field) > 0 ? 8 : 1;
}

static void propose_for(const struct analysis *s, struct edits *out, const struct node *record)
{
    uint32_t count = 0, position = 0;
    FOR_SUBTREE (n, record)
        count += n->kind == NODE_FIELD && node_enclosing(n, NODE_RECORD) == record;
    FOR_SUBTREE (n, record)
        if (count > 1 && n->kind == NODE_FIELD && node_enclosing(n, NODE_RECORD) == record &&
            n->at != NO_TOKEN)
            drop_field(s, out, record, n, position++);
}

static void propose(const struct analysis *s, struct edits *out)
{
    FOR_NODES (n, s->tree)
        if (n->kind == NODE_RECORD && !n->in_macro)
            propose_for(s, out, n);
}

const struct pass pass_fields = { "fields", propose, NEEDS_TREE, .hazard = 0.2, .max_tokens = 800 };
