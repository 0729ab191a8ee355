/* Moves a value to where it is used, and drops the variable or the assignment that carried it. */
#include "reduce/passes/list.h"

static void substitute(const struct analysis *s, struct edit *e, const struct node *use,
                       const struct node *value, bool cast)
{
    AUTO_FREE char *text = node_text(s->tree, value);
    const bool loose = node_precedence(value) < PRECEDENCE_PREFIX;
    AUTO_FREE char *converted = xasprintf(loose ? "(%s)(%s)" : "(%s)%s", use->type->spelling, text);
    edit_replace(e, use, cast ? converted : text,
                 cast ? PRECEDENCE_PREFIX : node_precedence(value));
}

static bool converts(const struct node *value, const struct type *to)
{
    return to->kind == TYPE_NUMBER && !str_eq(value->type->spelling, to->spelling);
}

/* T v = value; ... v ... v */
static void propagate_initialiser(const struct analysis *s, struct edits *out, const struct node *v)
{
    FOR_USES (use, s, v)
        if (node_is_written(use) || use->in_macro)
            return;
    for (uint32_t cast = 0; cast <= converts(v->init, v->type); cast++) {
        struct edit *e = edit_new(out, v->at, cast);
        edit_delete_declarator(e, s->tokens, v);
        FOR_USES (use, s, v)
            substitute(s, e, use, v->init, cast);
        e->risk = converts(v->init, v->type) && !cast ? 2 : 1;
    }
}

/* T v = first; ... v = f(v);   becomes   ... T v = f(first); */
static void merge_first_store(const struct analysis *s, struct edits *out, const struct node *v)
{
    const struct node *use = s->first_use[v - s->tree->nodes], *store = use->parent;
    if (store->kind != NODE_ASSIGN || store->child != use ||
        store->parent->kind != NODE_STATEMENT || store->parent->parent != v->parent->parent ||
        !*store->op || v->parent->child != v || v->next)
        return;
    const struct node *right = use->next;
    AUTO_FREE char *declared = tokens_text(s->tokens, v->first, v->at);
    AUTO_FREE char *first = v->init ? node_text(s->tree, v->init) : xstrdup("0");
    struct edit *e = edit_new(out, v->at, 2);
    edit_delete_declarator(e, s->tokens, v);
    if (str_eq(store->op, "="))
        edit_splice(e, use->first, store->at, "%s =", declared);
    else
        edit_splice(e, use->first, store->at, "%s = %s %.*s", declared, first,
                    (int)strlen(store->op) - 1, store->op);
    FOR_USES (read, s, v)
        if (node_contains(right, read) && v->init)
            substitute(s, e, read, v->init, false);
}

/* v = value; ... v ...   up to the next store */
static void forward_store(const struct analysis *s, struct edits *out, const struct node *store)
{
    const struct node *target = store->child, *value = target->next, *statement = store->parent;
    if (target->kind != NODE_NAME || !target->declaration || !*store->op || !value)
        return;
    AUTO_FREE char *right = node_text(s->tree, value);
    AUTO_FREE char *whole =
        xasprintf("%s %.*s (%s)", target->name, (int)strlen(store->op) - 1, store->op, right);
    struct edit *e = edit_new(out, store->at, 0);
    const struct node *stop = NULL;
    FOR_USES (use, s, target->declaration) {
        if (use < statement->end || (stop && use >= stop))
            continue;
        if (node_is_written(use))
            stop = stop ? stop : use->parent->end;
        else if (str_eq(store->op, "="))
            substitute(s, e, use, value, false);
        else
            edit_replace(e, use, whole, PRECEDENCE_BINARY);
    }
    if (e->n_splices > 0)
        edit_delete_statement(e, s->tokens, statement);
    e->risk = 2;
}

static void propose(const struct analysis *s, struct edits *out)
{
    FOR_NODES (n, s->tree) {
        if (n->in_macro)
            continue;
        if (n->kind == NODE_VARIABLE && n->at != NO_TOKEN && analysis_count_uses(s, n) > 0) {
            if (n->init && n->init->kind != NODE_LIST)
                propagate_initialiser(s, out, n);
            if (n->type->kind != TYPE_ARRAY)
                merge_first_store(s, out, n);
        } else if (n->kind == NODE_ASSIGN && n->parent->kind == NODE_STATEMENT) {
            forward_store(s, out, n);
        }
    }
}

const struct pass pass_propagate = { "propagate", propose, NEEDS_TREE, .hazard = 0.15,
                                     .max_tokens = 600 };
