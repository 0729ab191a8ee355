#include "reduce/flow.h"

static uint32_t root_of(const struct flow *f, uint32_t i)
{
    while (f->same[i] != i)
        i = f->same[i] = f->same[f->same[i]];
    return i;
}

uint32_t flow_holder(const struct flow *f, const struct node *declared)
{
    return root_of(f, (uint32_t)(declared - f->analysis->tree->nodes));
}

static bool is_holder(const struct node *n)
{
    return n && (n->kind == NODE_VARIABLE || n->kind == NODE_PARAMETER || n->kind == NODE_FUNCTION);
}

/* The variable that an lvalue is part of, or that a pointer comes from; NULL if there is none. */
static const struct node *origin_of(const struct node *n)
{
    while (n && n->kind != NODE_NAME && n->kind != NODE_CALL) {
        const bool second = n->kind == NODE_CONDITIONAL ||
                            (n->kind == NODE_BINARY && n->child->converted->kind != TYPE_POINTER);
        n = second ? n->child->next : n->child;
    }
    return n && is_holder(n->declaration) ? n->declaration : NULL;
}

static void share(struct flow *f, const struct node *pointer, const struct node *value)
{
    const struct node *origin =
        pointer && value && value->converted->kind == TYPE_POINTER ? origin_of(value) : NULL;
    if (origin)
        f->same[flow_holder(f, pointer)] = flow_holder(f, origin);
}

static void share_pointers(struct flow *f, const struct node *n)
{
    if (n->kind == NODE_VARIABLE)
        share(f, n, n->init);
    else if (n->kind == NODE_ASSIGN)
        share(f, origin_of(n->child), n->child->next);
    else if (n->kind == NODE_RETURN)
        share(f, node_enclosing(n, NODE_FUNCTION), n->child);
    const struct node *parameter =
        n->kind == NODE_CALL && n->declaration ? n->declaration->child : NULL;
    for (const struct node *a = n->child; a && parameter; a = a->next, parameter = parameter->next)
        if (a->converted->kind == TYPE_POINTER && !parameter->type->element->is_const)
            share(f, parameter, a);
}

static void add_need(struct flow *f, uint32_t holder, uint32_t needed)
{
    struct flow_needs *needs = &f->needs[holder];
    if (holder != needed && (needs->count == 0 || needs->items[needs->count - 1] != needed))
        *PUSH(needs->items, needs->count) = needed;
}

static void need_names(struct flow *f, uint32_t holder, const struct node *expression)
{
    if (!expression)
        return;
    FOR_SUBTREE (n, expression)
        if (node_is_expression(n) && is_holder(n->declaration))
            add_need(f, holder, flow_holder(f, n->declaration));
}

static void add_statement(struct flow *f, const struct node *n, uint32_t sets)
{
    *PUSH(f->statements, f->n_statements) = (struct flow_statement){ n, sets };
    need_names(f, sets, n);
    for (const struct node *outer = n->parent; outer; outer = outer->parent) {
        need_names(f, sets, outer->condition);
        need_names(f, sets, outer->step);
    }
}

static void add_store(struct flow *f, const struct node *statement, const struct node *target)
{
    const struct node *origin = origin_of(target);
    add_statement(f, statement, origin ? flow_holder(f, origin) : FLOW_SEEN);
}

/* A barrier, say, sets nothing but counts as seen. */
static void add_call(struct flow *f, const struct node *statement, const struct node *call)
{
    bool stores = false;
    FOR_CHILDREN (a, call) {
        const bool is_writable =
            a->converted->kind == TYPE_IMAGE ||
            (a->converted->kind == TYPE_POINTER && !a->converted->element->is_const &&
             a->converted->element->space != SPACE_CONSTANT);
        if (is_writable)
            add_store(f, statement, a);
        stores |= is_writable;
    }
    if (!stores && (!call->declaration || call->type->kind == TYPE_VOID))
        add_statement(f, statement, FLOW_SEEN);
}

static void add_effects(struct flow *f, const struct node *statement)
{
    FOR_SUBTREE (n, statement) {
        if (node_store_target(n))
            add_store(f, statement, node_store_target(n));
        else if (n->kind == NODE_CALL && (n->declaration || builtin_has_effect(n->name)))
            add_call(f, statement, n);
    }
}

/* A jump decides what runs, which is more than this follows. */
static void add_jump(struct flow *f, const struct node *n)
{
    const struct node *function = node_enclosing(n, NODE_FUNCTION);
    add_statement(f, n, function->type->kind == TYPE_VOID ? FLOW_SEEN : flow_holder(f, function));
}

void flow_find(const struct analysis *s, struct flow *ret)
{
    const struct tree *tree = s->tree;
    *ret = (struct flow){ .analysis = s,
                          .same = xcalloc(tree->n_nodes, sizeof *ret->same),
                          .needs = xcalloc(tree->n_nodes, sizeof *ret->needs) };
    for (uint32_t i = 0; i < tree->n_nodes; i++)
        ret->same[i] = i;
    FOR_NODES (n, tree)
        share_pointers(ret, n);
    FOR_NODES (n, tree) {
        const bool jumps = n->kind == NODE_RETURN || n->kind == NODE_BREAK ||
                           n->kind == NODE_CONTINUE || n->kind == NODE_GOTO;
        const bool is_set = n->kind == NODE_VARIABLE && n->init;
        if (is_set)
            add_statement(ret, n, flow_holder(ret, n));
        if ((!jumps && !is_set && n->kind != NODE_STATEMENT) || analysis_never_ran(s, n))
            continue;
        if (jumps)
            add_jump(ret, n);
        add_effects(ret, n);
    }
}

void flow_expose(struct flow *f, const struct node *declared)
{
    add_need(f, FLOW_SEEN, flow_holder(f, declared));
}

void flow_clear(struct flow *f)
{
    for (size_t i = 0; i < f->analysis->tree->n_nodes; i++)
        free(f->needs[i].items);
    free(f->needs);
    free(f->statements);
    free(f->same);
}

void flow_reach(const struct flow *f, const bool *cut, bool *reached)
{
    AUTO_FREE uint32_t *queue = NULL;
    size_t count = 0;
    for (uint32_t i = 0; i < f->analysis->tree->n_nodes; i++)
        if (reached[i])
            *PUSH(queue, count) = i;
    for (size_t i = 0; i < count; i++) {
        const struct flow_needs *needs = &f->needs[queue[i]];
        for (size_t k = 0; k < needs->count; k++) {
            const uint32_t needed = needs->items[k];
            if (!reached[needed] && !cut[needed])
                *PUSH(queue, count) = needed;
            reached[needed] |= !cut[needed];
        }
    }
}
