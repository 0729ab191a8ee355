/* Makes declarations plain: drops qualifiers, attributes and typedefs, and joins neighbours. */
#include "reduce/passes/list.h"

static void propose_words(const struct analysis *s, struct edits *out)
{
    const struct tokens *t = s->tokens;
    for (uint32_t i = 0; i < t->count; i++) {
        if (t->items[i].directive)
            continue;
        const bool no_parameters =
            token_is(t, i - 1, "(") && token_is(t, i, "void") && token_is(t, i + 1, ")");
        if (no_parameters ||
            token_in(t, i, "const restrict static inline private __private signed register")) {
            edit_delete(edit_new(out, i, 0), i, i);
        } else if (token_in(t, i, "volatile local __local")) {
            struct edit *e = edit_new(out, i, 0);
            edit_delete(e, i, i);
            e->risk = 10;
        } else if (token_is(t, i, "__attribute__") && t->items[i + 1].partner != NO_TOKEN) {
            struct edit *e = edit_new(out, i, 0);
            edit_delete(e, i, t->items[i + 1].partner);
            e->risk = 8;
        } else if (token_is(t, i, "unsigned") && token_in(t, i + 1, "char short int long")) {
            AUTO_FREE char *base = token_text(t, i + 1);
            edit_splice(edit_new(out, i, 0), i, i + 1, "u%s", base);
        }
    }
}

static void resolve_typedef(const struct analysis *s, struct edits *out, const struct node *n)
{
    if (n->child || n->at != n->last || n->type->kind == TYPE_ARRAY || n->parent->child != n ||
        n->next)
        return;
    AUTO_FREE char *meaning = tokens_text(s->tokens, n->parent->first + 1, n->at - 1);
    struct edit *e = edit_new(out, n->at, 0);
    edit_delete_statement(e, s->tokens, n->parent);
    for (uint32_t i = n->at + 1; i < s->tokens->count; i++)
        if (token_is(s->tokens, i, n->name))
            edit_splice(e, i, i, "%s", meaning);
}

/* typedef struct { ... } S; S s;   becomes   struct { ... } s;   and so does one with a tag. */
static void move_record(const struct analysis *s, struct edits *out, const struct node *record)
{
    const struct tokens *t = s->tokens;
    const struct node *named = record->parent->kind == NODE_TYPEDEF ? record->parent : record;
    const struct node *declaration = named->parent;
    const uint32_t open = t->items[record->last].partner;
    if (declaration->child != named || named->next || open == NO_TOKEN || !*named->name ||
        (named != record && named->at != record->last + 1))
        return;
    uint32_t use = NO_TOKEN, uses = 0;
    for (uint32_t i = declaration->last + 1; i < t->count; i++) {
        if (token_is(t, i, named->name)) {
            use = i;
            uses++;
        }
    }
    /* Among parameters or in a cast it would be hard to read. */
    if (uses != 1 || token_in(t, use - 1 - (named == record), "( ,"))
        return;
    AUTO_FREE char *keyword = named == record ? xstrdup("") : token_text(t, record->first);
    AUTO_FREE char *fields = tokens_text(t, open, record->last);
    struct edit *e = edit_new(out, record->last, 2);
    edit_delete_statement(e, t, declaration);
    edit_splice(e, use, use, "%s %s", keyword, fields);
}

/* T a; T b;   becomes   T a, b; */
static void join_declarations(const struct analysis *s, struct edits *out, const struct node *n)
{
    const struct node *next = n->next;
    if (!next || next->kind != NODE_DECLARATION || n->parent->kind == NODE_FOR || !n->child ||
        !next->child)
        return;
    const struct node *a = n->child, *b = next->child;
    if (a->kind != b->kind || (a->kind != NODE_VARIABLE && a->kind != NODE_FIELD))
        return;
    const uint32_t start = declarator_start(s->tokens, b);
    AUTO_FREE char *first = tokens_text(s->tokens, n->first, declarator_start(s->tokens, a) - 1);
    AUTO_FREE char *second = tokens_text(s->tokens, next->first, start - 1);
    if (str_eq(first, second))
        edit_splice(edit_new(out, n->last, 1), n->last, start - 1, ",");
}

/* T a[4] = { ... }   becomes   T a[] = { ... } */
static void drop_length(const struct analysis *s, struct edits *out, const struct node *v)
{
    if (v->type->kind != TYPE_ARRAY || !v->init || !token_is(s->tokens, v->at + 1, "["))
        return;
    struct edit *e = edit_new(out, v->at + 1, 0);
    edit_delete(e, v->at + 2, s->tokens->items[v->at + 1].partner - 1);
    e->risk = node_count_children(v->init) == v->type->length ? 1 : 20;
}

static void propose(const struct analysis *s, struct edits *out)
{
    propose_words(s, out);
    FOR_NODES (n, s->tree) {
        if (n->in_macro)
            continue;
        if (n->kind == NODE_TYPEDEF && n->at != NO_TOKEN)
            resolve_typedef(s, out, n);
        else if (n->kind == NODE_VARIABLE && n->at != NO_TOKEN)
            drop_length(s, out, n);
        else if (n->kind == NODE_DECLARATION && s->finishing)
            join_declarations(s, out, n);
        else if (n->kind == NODE_RECORD && s->finishing)
            move_record(s, out, n);
    }
}

const struct pass pass_types = { "types", propose, NEEDS_TREE, .hazard = 0.04, .max_tokens = 800 };
