/* Drops a parameter with its arguments, at calls and launches. One that is used becomes a local. */
#include "reduce/literal.h"
#include "reduce/passes/list.h"

static void drop_arguments(struct kernel_case *c, const struct edit *e)
{
    for (struct launch *l = c->launches; l && l < c->launches + c->n_launches; l++)
        for (uint32_t i = 64; str_eq(l->kernel, e->name) && i-- > 0;)
            if (e->numbers[1] >> i & 1)
                launch_remove_arg(l, (uint32_t)e->numbers[0] + i);
}

/* Of the children from `from` on, those whose bit is set; the commas that remain stay right. */
static void delete_children(struct edit *e, const struct node *parent, uint32_t from, uint64_t mask)
{
    uint32_t position = 0;
    bool leading = true;
    FOR_CHILDREN (c, parent) {
        const bool goes = position >= from && position - from < 64 && mask >> (position - from) & 1;
        const bool more = c->next && c->next != parent->body;
        if (goes && c != parent->body)
            edit_delete(e, c->first - !leading, c->last + (leading && more));
        leading &= goes;
        position++;
    }
}

static struct edit *offer(const struct analysis *s, struct edits *out, const struct node *parameter,
                          uint64_t mask, uint64_t variant)
{
    const struct node *function = parameter->parent;
    const uint32_t from = node_position(parameter);
    struct edit *e = edit_new(out, parameter->last, variant);
    FOR_CHILDREN (top, s->tree->nodes)
        if (top->kind == NODE_FUNCTION && str_eq(top->name, function->name))
            delete_children(e, top, from, mask);
    FOR_USES (call, s, function)
        delete_children(e, call, from, mask);
    if (function->is_kernel && s->c->n_launches > 0) {
        e->change = drop_arguments;
        e->name = xstrdup(function->name);
        e->numbers[0] = from;
        e->numbers[1] = mask;
        e->touches = TOUCHES_ARGUMENTS;
    }
    return e;
}

/* Its value at the first call or launch, if that is a constant. The caller frees it. */
static char *first_value(const struct analysis *s, const struct node *parameter)
{
    const uint32_t position = node_position(parameter);
    uint8_t bytes[128];
    FOR_USES (call, s, parameter->parent) {
        const struct node *argument = node_child(call, position);
        if (argument && analysis_value(s, argument, bytes))
            return literal_of(argument->type, bytes, 0);
        if (argument && argument->kind == NODE_LITERAL)
            return node_text(s->tree, argument);
    }
    const struct arg *arg = s->c->n_launches > 0 && parameter->parent->is_kernel
                                ? launch_arg(&s->c->launches[0], position)
                                : NULL;
    const bool known = arg && arg->kind == ARG_VALUE && arg->size == parameter->type->size;
    return literal_of(parameter->type, known ? arg->in.bytes : NULL, 0);
}

static void make_local(const struct analysis *s, struct edits *out, const struct node *parameter)
{
    const struct node *body = parameter->parent->body;
    AUTO_FREE char *value = first_value(s, parameter);
    struct edit *e = offer(s, out, parameter, 1, 1);
    edit_splice(e, body->first, body->first, "{ %s %s = %s;", parameter->type->spelling,
                parameter->name, value);
}

static void propose_for(const struct analysis *s, struct edits *out, const struct node *function)
{
    const struct node *first_unused = NULL;
    uint64_t unused = 0;
    FOR_CHILDREN (p, function) {
        if (p->kind != NODE_PARAMETER || p->in_macro)
            continue;
        if (analysis_count_uses(s, p) > 0 || analysis_is_pinned(s, p->last))
            continue;
        first_unused = first_unused ? first_unused : p;
        const uint32_t distance = node_position(p) - node_position(first_unused);
        unused |= distance < 64 ? UINT64_C(1) << distance : 0;
        offer(s, out, p, 1, 0);
    }
    if (unused > 1)
        offer(s, out, first_unused, unused, 1 + unused);
}

static void propose(const struct analysis *s, struct edits *out)
{
    FOR_CHILDREN (function, s->tree->nodes)
        if (function->kind == NODE_FUNCTION && function->body && !function->in_macro)
            propose_for(s, out, function);
}

static void propose_locals(const struct analysis *s, struct edits *out)
{
    FOR_NODES (p, s->tree)
        if (p->kind == NODE_PARAMETER && p->parent->body && !p->in_macro &&
            p->type->kind == TYPE_NUMBER && analysis_count_uses(s, p) > 0)
            make_local(s, out, p);
}

const struct pass pass_parameters = { "parameters",   propose,        NEEDS_TREE,
                                      .hazard = 0.05, .sweeps = true, .insists = true };
const struct pass pass_locals = { "locals", propose_locals, NEEDS_TREE, .hazard = 0.5 };
