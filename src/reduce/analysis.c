#include "reduce/analysis.h"

static void index_uses(struct analysis *s)
{
    const struct node *nodes = s->tree->nodes;
    s->first_use = xcalloc(s->tree->n_nodes, sizeof(const struct node *));
    s->next_use = xcalloc(s->tree->n_nodes, sizeof(const struct node *));
    for (size_t i = s->tree->n_nodes; i-- > 0;) {
        if (!nodes[i].declaration)
            continue;
        s->next_use[i] = s->first_use[nodes[i].declaration - nodes];
        s->first_use[nodes[i].declaration - nodes] = &nodes[i];
    }
}

static void index_trace(struct analysis *s, const struct check *traced)
{
    s->ran = xcalloc(s->tokens->count, sizeof *s->ran);
    s->values = xcalloc(s->tokens->count, sizeof(const struct traced_place *));
    for (const struct traced_place *p = traced->trace; p < traced->trace + traced->n_trace; p++) {
        const uint32_t token = tokens_find(s->tokens, p->line, p->column);
        if (token >= s->tokens->count)
            continue;
        s->ran[token] = true;
        if (p->size > 0 && !s->values[token])
            s->values[token] = p;
    }
}

void analysis_index(struct analysis *s, const struct check *traced)
{
    if (s->tree)
        index_uses(s);
    if ((s->tree || s->module) && traced && traced->n_trace > 0)
        index_trace(s, traced);
}

void analysis_clear(struct analysis *s)
{
    free(s->first_use);
    free(s->next_use);
    free(s->ran);
    free(s->values);
    *s = (struct analysis){ 0 };
}

size_t analysis_count_uses(const struct analysis *s, const struct node *declared)
{
    size_t count = 0;
    FOR_USES (use, s, declared)
        count++;
    return count;
}

bool analysis_never_ran(const struct analysis *s, const struct node *n)
{
    for (uint32_t i = n->first; s->ran && i <= n->last; i++)
        if (s->ran[i])
            return false;
    return s->ran != NULL;
}

bool analysis_passed_over(const struct analysis *s, uint32_t token)
{
    return s->ran && !s->ran[token];
}

const struct traced_place *analysis_traced(const struct analysis *s, uint32_t token)
{
    return s->values ? s->values[token] : NULL;
}

/* The token at which the checker reports its value; see check/engine/trace.h. */
static uint32_t place_of(const struct node *n)
{
    if (n->kind == NODE_CONDITIONAL || n->kind == NODE_SWIZZLE || n->kind == NODE_LITERAL ||
        node_store_target(n) || (n->parent->kind == NODE_INDEX && n->parent->child == n))
        return NO_TOKEN;
    return n->kind == NODE_INDEX ? n->first : n->at;
}

static bool find_value(const struct analysis *s, const struct node *n, bool last,
                       uint8_t ret_bytes[static 128])
{
    n = node_bare(n);
    if (!s->values || n->type->kind != TYPE_NUMBER || n->in_macro)
        return false;
    memset(ret_bytes, 0, 128);
    /* A cast between integers may leave no instruction to watch. */
    if (n->kind == NODE_CAST && type_is_integer(n->type) && !type_is_vector(n->type) &&
        type_is_integer(n->child->type)) {
        if (!find_value(s, n->child, last, ret_bytes))
            return false;
        const int64_t value = scalar_integer(n->child->type->number.scalar, ret_bytes);
        memcpy(ret_bytes, &value, sizeof value);
        return true;
    }
    const uint32_t place = place_of(n);
    const struct traced_place *traced = place == NO_TOKEN ? NULL : s->values[place];
    if (!traced || traced->size != value_type_size(n->type->number) || (last && !traced->last))
        return false;
    memcpy(ret_bytes, last ? traced->last : traced->bytes, traced->size);
    return true;
}

bool analysis_value(const struct analysis *s, const struct node *n, uint8_t ret_bytes[static 128])
{
    return find_value(s, n, false, ret_bytes);
}

bool analysis_last_value(const struct analysis *s, const struct node *n,
                         uint8_t ret_bytes[static 128])
{
    return find_value(s, n, true, ret_bytes);
}

const struct engine_footprint *analysis_footprint(const struct analysis *s, uint32_t argument)
{
    for (size_t i = 0; s->launch && i < s->launch->n_footprints; i++)
        if (s->launch->footprints[i].index == argument)
            return &s->launch->footprints[i];
    return NULL;
}

bool analysis_is_entry(const struct analysis *s, const struct node *function)
{
    for (size_t i = 0; i < s->c->n_launches; i++)
        if (str_eq(s->c->launches[i].kernel, function->name))
            return true;
    return s->c->n_launches == 0 && function->is_kernel;
}

bool analysis_is_pinned(const struct analysis *s, uint32_t token)
{
    return s->pinned && s->pinned[token];
}

char *analysis_fresh_name(const struct analysis *s, const char *stem)
{
    for (uint32_t number = 1;; number++) {
        char *name = number == 1 ? xstrdup(stem) : xasprintf("%s%u", stem, number);
        uint32_t i = 0;
        while (i < s->tokens->count && !token_is(s->tokens, i, name))
            i++;
        if (i == s->tokens->count)
            return name;
        free(name);
    }
}

bool node_is_number_value(const struct node *n)
{
    if (!node_is_expression(n) || n->kind == NODE_LIST || n->in_macro ||
        (n->type->kind != TYPE_NUMBER && n->type->kind != TYPE_BOOL) || node_is_written(n))
        return false;
    const struct node *user = node_user(n, NULL);
    return user->kind != NODE_STATEMENT && user->kind != NODE_CASE && user->step != n;
}

bool node_is_index(const struct node *n)
{
    const struct node *operand, *user = node_user(n, &operand);
    return user->kind == NODE_INDEX && user->child != operand;
}

const struct node *node_access(const struct node *use)
{
    for (const struct node *operand;;) {
        const struct node *user = node_user(use, &operand);
        const bool selects = user->kind == NODE_MEMBER || user->kind == NODE_SWIZZLE ||
                             user->kind == NODE_INDEX ||
                             (user->kind == NODE_UNARY && str_eq(user->op, "*"));
        if (!selects || user->child != operand)
            return use;
        use = user;
    }
}

const struct node *node_holder(const struct node *expression)
{
    while (node_is_expression(expression))
        expression = expression->parent;
    return expression;
}

const struct node *jump_target(const struct node *jump)
{
    const struct node *n = jump->parent;
    while (n && !node_is_loop(n) && !(n->kind == NODE_SWITCH && jump->kind != NODE_CONTINUE))
        n = n->parent;
    return n;
}

bool node_is_jumped_into(const struct node *statement)
{
    FOR_SUBTREE (n, statement)
        if (n->kind == NODE_LABEL ||
            (n->kind == NODE_CASE && !node_contains(statement, jump_target(n))))
            return true;
    return false;
}

const struct node *node_statement(const struct node *n)
{
    while (n->parent && n->parent->kind != NODE_BLOCK)
        n = n->parent;
    return n->parent ? n : NULL;
}

uint32_t node_position(const struct node *n)
{
    uint32_t position = 0;
    for (const struct node *c = n->parent->child; c != n; c = c->next)
        position++;
    return position;
}
