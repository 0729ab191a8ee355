#include "reduce/rephrase.h"

#define SPELLED_OUT_MAX 16

static struct edit *offer(struct edits *out, uint32_t anchor, char *description)
{
    struct edit *e = edit_new(out, anchor, out->count);
    e->name = description;
    return e;
}

static void prefix(struct edit *e, const struct tokens *t, uint32_t token, const char *text)
{
    AUTO_FREE char *own = token_text(t, token);
    edit_splice(e, token, token, "%s %s", text, own);
}

static bool is_lone_local(const struct node *v)
{
    return v->kind == NODE_VARIABLE && v->at != NO_TOKEN && v->parent->child == v && !v->next &&
           v->type->space == SPACE_PRIVATE && node_enclosing(v, NODE_FUNCTION);
}

static void make_volatile(const struct analysis *s, struct edits *out, const struct node *v)
{
    if (v->type->is_volatile || v->type->kind == TYPE_POINTER)
        return;
    prefix(offer(out, v->at, xasprintf("make %s volatile", v->name)), s->tokens, v->first,
           "volatile");
}

/* T a[n] = { ... };   becomes a store for each element. */
static void spell_out_array(const struct analysis *s, struct edits *out, const struct node *v)
{
    if (v->type->kind != TYPE_ARRAY || v->type->element->kind != TYPE_NUMBER || !v->init ||
        v->init->kind != NODE_LIST || v->type->length > SPELLED_OUT_MAX ||
        v->type->element->is_const || v->parent->parent->kind != NODE_BLOCK ||
        node_has_effect(v->init))
        return;
    AUTO_BUF text = { 0 };
    buf_addf(&text, "%s %s[%u]", v->type->element->spelling, v->name, (uint32_t)v->type->length);
    for (uint32_t i = 0; i < v->type->length; i++) {
        const struct node *part = node_child(v->init, i);
        AUTO_FREE char *value = part ? node_text(s->tree, part) : xstrdup("0");
        buf_addf(&text, "; %s[%u] = %s", v->name, i, value);
    }
    edit_splice(offer(out, v->at, xasprintf("set the elements of %s one by one", v->name)),
                v->first, v->last, "%s", buf_text(&text));
}

/* A copy of a whole struct becomes a list of its fields. */
static void spell_out_copy(const struct analysis *s, struct edits *out, const struct node *n)
{
    const struct node *record = n->type->record, *user = n->parent;
    if (n->kind != NODE_NAME || !record || token_is(s->tokens, record->at, "union") ||
        !(user->init == n || (user->kind == NODE_ASSIGN && user->child != n)))
        return;
    AUTO_BUF fields = { 0 };
    FOR_SUBTREE (field, record) {
        if (field->kind != NODE_FIELD || node_enclosing(field, NODE_RECORD) != record)
            continue;
        if (field->type->kind == TYPE_ARRAY)
            return;
        AUTO_FREE char *access = xasprintf("%s.%s", n->name, field->name);
        buf_join(&fields, ", ", access);
    }
    AUTO_FREE char *cast = user->init == n ? xstrdup("") : xasprintf("(%s)", n->type->spelling);
    edit_splice(offer(out, n->first, xasprintf("copy %s field by field", n->name)), n->first,
                n->last, "%s{%s}", cast, buf_text(&fields));
}

/* Whether it is evaluated exactly once, before anything that the statement changes. */
static bool can_hoist(const struct node *n, const struct node *statement)
{
    if (statement->kind != NODE_STATEMENT && statement->kind != NODE_DECLARATION &&
        statement->kind != NODE_RETURN &&
        !(statement->kind == NODE_IF && node_contains(statement->condition, n)))
        return false;
    if (statement->kind == NODE_DECLARATION && (statement->child->next || !statement->child->init ||
                                                statement->child->type->space != SPACE_PRIVATE))
        return false;
    for (const struct node *below = n; below->parent != statement; below = below->parent) {
        const struct node *above = below->parent;
        const bool lazy = above->kind == NODE_CONDITIONAL || str_has_word("&& || ,", above->op);
        if ((lazy && above->child != below) || above->kind == NODE_OTHER)
            return false;
    }
    return !node_has_effect(n);
}

static void hoist(const struct analysis *s, struct edits *out, const struct node *n)
{
    const struct node *statement = node_statement(n);
    if (!statement || n->kind == NODE_PAREN || n->kind == NODE_NAME || !node_is_number_value(n) ||
        n->type->kind != TYPE_NUMBER || !can_hoist(n, statement))
        return;
    AUTO_FREE char *name = analysis_fresh_name(s, "opaque");
    AUTO_FREE char *value = node_text(s->tree, n);
    AUTO_FREE char *before = tokens_text(s->tokens, statement->first, n->first - 1);
    edit_splice(offer(out, n->first, xasprintf("pass %.60s through a volatile variable", value)),
                statement->first, n->last, "volatile %s %s = %s; %s %s", n->type->spelling, name,
                value, before, name);
}

static bool returns_early(const struct node *function)
{
    FOR_SUBTREE (n, function)
        if (n->kind == NODE_RETURN || n->kind == NODE_GOTO)
            return true;
    return false;
}

static void rephrase_function(const struct analysis *s, struct edits *out, const struct node *f)
{
    if (!f->is_kernel && !token_is(s->tokens, f->first, "__attribute__"))
        prefix(offer(out, f->at, xasprintf("keep %s from being inlined", f->name)), s->tokens,
               f->first, "__attribute__((noinline))");
    bool synchronises = false;
    FOR_SUBTREE (n, f)
        synchronises |= n->kind == NODE_CALL && str_eq(n->name, "barrier");
    /* Every work-item reaches the outermost statements, so a barrier between them is harmless. */
    if (!f->is_kernel || !synchronises || returns_early(f) || analysis_count_uses(s, f) > 0)
        return;
    FOR_CHILDREN (n, f->body)
        if (node_is_loop(n) || n->kind == NODE_IF)
            prefix(offer(out, n->last, xstrdup("add a barrier that all work-items reach")),
                   s->tokens, n->next ? n->next->first : f->last, "barrier(CLK_LOCAL_MEM_FENCE);");
}

void rephrase_propose(const struct analysis *s, struct edits *out)
{
    FOR_NODES (n, s->tree) {
        if (is_lone_local(n))
            spell_out_array(s, out, n);
        else if (node_is_expression(n))
            spell_out_copy(s, out, n);
    }
    FOR_NODES (n, s->tree)
        if (is_lone_local(n))
            make_volatile(s, out, n);
    FOR_NODES (n, s->tree)
        if (n->kind == NODE_FUNCTION && n->body)
            rephrase_function(s, out, n);
    /* A constant is rarely the operand that matters, unless nothing else is left. */
    for (uint32_t literals = 0; literals < 2; literals++)
        for (const struct node *n = s->tree->nodes->end; n-- > s->tree->nodes;)
            if (node_is_expression(n) && (n->kind == NODE_LITERAL) == literals)
                hoist(s, out, n);
}
