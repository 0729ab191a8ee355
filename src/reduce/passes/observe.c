/*
 * Stores an inner value straight into the wrong output, and deletes all that came after it. If that
 * value is the first wrong one, this cuts in one step what carried it to the result.
 */
#include "reduce/passes/list.h"

#define LANES_TRIED 2

static bool is_through(const struct node *target, const struct node *parameter)
{
    while (target->kind != NODE_NAME && target->child)
        target = target->child;
    return target->declaration == parameter;
}

/* What the kernel's last store to the wrong buffer stores to. */
static const struct node *output_target(const struct analysis *s, const struct node *kernel)
{
    const struct node *parameter = node_child(kernel, s->spot.argument), *found = NULL;
    FOR_SUBTREE (n, kernel->body) {
        const struct node *target = node_store_target(n);
        if (target && target->kind != NODE_NAME && is_through(target, parameter))
            found = target;
    }
    return found && found->type->kind == TYPE_NUMBER ? found : NULL;
}

/* The target itself, or the start of its buffer where that needs a variable which comes later. */
static char *place_at(const struct analysis *s, const struct node *kernel,
                      const struct node *target, const struct node *statement)
{
    FOR_SUBTREE (n, target)
        if (n->declaration && n->declaration->kind == NODE_VARIABLE && n->declaration >= statement)
            return xasprintf("*%s", node_child(kernel, s->spot.argument)->name);
    return node_text(s->tree, target);
}

static void offer(const struct analysis *s, struct edits *out, const struct node *kernel,
                  const struct node *target, const struct node *value, uint32_t lane)
{
    const struct node *statement = node_statement(value), *outermost = statement;
    while (outermost->parent != kernel->body)
        outermost = outermost->parent;
    AUTO_FREE char *place = place_at(s, kernel, target, statement);
    const bool vector = value->type->number.width > 1;
    struct edit *e = edit_new(out, value->last, (uint64_t)value->kind << 8 | lane);
    edit_splice(e, statement->first, value->first - 1, vector ? "%s = (" : "%s =", place);
    AUTO_FREE char *end = vector ? xasprintf(").s%u;", lane) : xstrdup(";");
    edit_splice(e, value->last + 1, statement->last, "%s", end);
    edit_delete(e, outermost->last + 1, kernel->body->last - 1);
    /* Loads and builtins are where values go wrong; arithmetic mostly hands them on. */
    e->risk = value->kind == NODE_BINARY || value->kind == NODE_CAST || vector ? 1.5 : 1;
}

static void propose(const struct analysis *s, struct edits *out)
{
    if (!s->spot.in_argument || s->c->n_launches != 1)
        return;
    const struct node *kernel = tree_function(s->tree, s->c->launches[0].kernel);
    const struct node *target = kernel ? output_target(s, kernel) : NULL;
    if (!target)
        return;
    FOR_SUBTREE (n, kernel->body) {
        if (!node_is_number_value(n) || n->type->kind != TYPE_NUMBER || !n->child ||
            n->kind == NODE_PAREN || node_contains(target, n) || node_statement(n)->in_macro ||
            node_statement(n)->kind == NODE_FOR || n->first == node_statement(n)->first)
            continue;
        for (uint32_t lane = 0; lane < MIN(n->type->number.width, LANES_TRIED); lane++)
            offer(s, out, kernel, target, n, lane);
    }
}

const struct pass pass_observe = { "observe",     propose,        NEEDS_TREE,
                                   .hazard = 1.6, .density = 0.5, .max_tokens = 170 };
