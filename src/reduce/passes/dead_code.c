/*
 * Removes, in one edit, all that no result depends on. Marking starts from the stores through
 * pointers and the calls with effects, and spreads to the variables, functions and control flow
 * that those need.
 */
#include <jansson.h>

#include "reduce/passes/list.h"

struct marks {
    const struct analysis *s;
    bool *live; /* by node */
    bool changed;
};

static bool is_live(const struct marks *m, const struct node *n)
{
    return m->live[n - m->s->tree->nodes];
}

static void mark(struct marks *m, const struct node *n)
{
    m->changed |= !is_live(m, n);
    m->live[n - m->s->tree->nodes] = true;
}

static bool has_live_effect(const struct marks *m, const struct node *expression)
{
    FOR_SUBTREE (n, expression) {
        const struct node *target = node_store_target(n);
        const struct node *variable = target ? lvalue_variable(target) : NULL;
        if ((target && (!variable || is_live(m, variable))) ||
            (n->kind == NODE_CALL && (n->declaration || builtin_has_effect(n->name))) ||
            (n->in_macro && !*n->op && (n->kind == NODE_BINARY || n->kind == NODE_UNARY)))
            return true;
    }
    return false;
}

static bool is_needed(const struct marks *m, const struct node *n)
{
    if (analysis_is_pinned(m->s, n->kind == NODE_VARIABLE && n->at != NO_TOKEN ? n->at : n->last))
        return true;
    switch (n->kind) {
    case NODE_BREAK:
    case NODE_CONTINUE:
    case NODE_CASE:
        return jump_target(n) && is_live(m, jump_target(n));
    case NODE_RETURN:
    case NODE_GOTO:
    case NODE_TYPEDEF:
    case NODE_ENUM:
        return true;
    case NODE_RECORD:
        return *n->name != '\0';
    default:
        FOR_CHILDREN (c, n)
            if (node_is_expression(c) && has_live_effect(m, c))
                return true;
        return false;
    }
}

/* A live statement needs what its own expressions name, and the statements around it. */
static void spread(struct marks *m, const struct node *n)
{
    mark(m, n->parent);
    FOR_CHILDREN (c, n)
        if (node_is_expression(c))
            FOR_SUBTREE (d, c)
                if (d->declaration)
                    mark(m, d->declaration);
    if (n->declaration)
        mark(m, n->declaration);
}

static void mark_below(struct marks *m, const struct node *top)
{
    for (const struct node *n = top->end; n-- > top;) {
        if (node_is_expression(n))
            continue;
        if (!is_live(m, n) && is_needed(m, n))
            mark(m, n);
        if (is_live(m, n))
            spread(m, n);
    }
}

static void mark_all(struct marks *m)
{
    do {
        m->changed = false;
        FOR_CHILDREN (top, m->s->tree->nodes) {
            const bool function = top->kind == NODE_FUNCTION;
            if (function && (analysis_is_entry(m->s, top) || analysis_is_pinned(m->s, top->last) ||
                             (!top->body && tree_function(m->s->tree, top->name) &&
                              is_live(m, tree_function(m->s->tree, top->name)))))
                mark(m, top);
            if (!function || is_live(m, top))
                mark_below(m, top);
        }
    } while (m->changed);
}

static void delete_declarators(const struct marks *m, struct edit *e,
                               const struct node *declaration)
{
    bool leading = true;
    FOR_CHILDREN (v, declaration) {
        const bool dead = v->kind == NODE_VARIABLE && !is_live(m, v);
        const uint32_t start = dead ? declarator_start(m->s->tokens, v) : 0;
        if (dead)
            edit_delete(e, leading ? start : start - 1, v->last + (leading && v->next));
        leading &= dead || v->kind != NODE_VARIABLE;
    }
}

static void delete_dead(const struct marks *m, struct edit *e, const struct node *parent)
{
    FOR_CHILDREN (n, parent) {
        if (node_is_expression(n) || n->kind == NODE_PARAMETER || n->in_macro)
            continue;
        if (is_live(m, n) && n->kind == NODE_DECLARATION)
            delete_declarators(m, e, n);
        else if (is_live(m, n) || parent->kind == NODE_FUNCTION)
            delete_dead(m, e, n);
        else if (n->kind != NODE_EMPTY || parent->kind == NODE_BLOCK || parent->otherwise == n)
            edit_delete_statement(e, m->s->tokens, n);
    }
}

/* How often each word is left. The tree does not say where a type is used, but its name does. */
static void count_words(const struct tokens *t, uint32_t first, uint32_t last, int step,
                        json_t *counts)
{
    for (uint32_t i = first; i <= last && i < t->count; i++) {
        const char *word = t->text + t->items[i].begin;
        const size_t length = t->items[i].end - t->items[i].begin;
        json_t *count = json_object_getn(counts, word, length);
        if (count)
            json_integer_set(count, json_integer_value(count) + step);
    }
}

static bool declares_types_only(const struct analysis *s, const struct node *n)
{
    if (n->kind != NODE_DECLARATION || n->in_macro || analysis_is_pinned(s, n->last))
        return false;
    FOR_SUBTREE (d, n)
        if (d->kind == NODE_VARIABLE)
            return false;
    return true;
}

static bool names_a_type(const struct node *n)
{
    return n->kind != NODE_FIELD && !node_is_expression(n) && *n->name;
}

/* Each goes into the edit; or if there is none, into one of its own. */
static void delete_unused_types(const struct analysis *s, struct edits *out, struct edit *e)
{
    json_auto_t *counts = json_object();
    AUTO_FREE const struct node **declarations = NULL;
    size_t count = 0;
    FOR_CHILDREN (top, s->tree->nodes) {
        if (!declares_types_only(s, top))
            continue;
        *PUSH(declarations, count) = top;
        FOR_SUBTREE (n, top)
            if (names_a_type(n))
                json_object_set_new_nocheck(counts, n->name, json_integer(0));
    }
    if (count == 0)
        return;
    AUTO_FREE bool *gone = xcalloc(s->tokens->count, sizeof *gone);
    for (size_t i = 0; e && i < e->n_splices; i++)
        memset(gone + e->splices[i].first, true, e->splices[i].last - e->splices[i].first + 1);
    for (uint32_t i = 0; i < s->tokens->count; i++)
        count_words(s->tokens, i, i, !gone[i], counts);

    while (count-- > 0) {
        const struct node *top = declarations[count];
        if (gone[top->first])
            continue;
        count_words(s->tokens, top->first, top->last, -1, counts);
        bool is_used = false;
        FOR_SUBTREE (n, top)
            is_used |= names_a_type(n) && json_integer_value(json_object_get(counts, n->name)) > 0;
        if (is_used || !e)
            count_words(s->tokens, top->first, top->last, 1, counts);
        if (!is_used)
            edit_delete(e ? e : edit_new(out, top->last, 1), top->first, top->last);
    }
}

static void propose(const struct analysis *s, struct edits *out)
{
    AUTO_FREE bool *live = xcalloc(s->tree->n_nodes, sizeof *live);
    struct marks m = { s, live, false };
    mark_all(&m);
    struct edit *e = edit_new(out, NO_TOKEN, 0);
    delete_dead(&m, e, s->tree->nodes);
    delete_unused_types(s, out, e);
    /* Dead code may be what a compiler fails on, and then that edit is never made. A sweep makes
     * it. */
    if (!s->pinned)
        delete_unused_types(s, out, NULL);
}

const struct pass pass_dead_code = { "dead-code",   propose,        NEEDS_TREE,
                                     .hazard = 0.1, .density = 0.5, .sweeps = true };
