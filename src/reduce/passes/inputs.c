/*
 * Hands the kernel an expression's observed value as a new argument. A literal would do for most
 * expressions, but it lets the compiler fold the bug away.
 */
#include "reduce/passes/list.h"

#define WORTH_AN_ARGUMENT 6

void edit_add_parameter(const struct analysis *s, struct edit *e, const struct node *kernel,
                        const struct type *type, const char *name, const uint8_t *bytes)
{
    const uint32_t count = node_position(kernel->body);
    const uint32_t close = s->tokens->items[kernel->at + 1].partner;
    AUTO_BUF spelling = { 0 };
    value_type_write(type->number, &spelling);
    edit_splice(e, count > 0 ? close : kernel->at + 2, close, "%s %s %s)", count > 0 ? "," : "",
                buf_text(&spelling), name);
    edit_add_argument(e, count, type->number, bytes);
}

static bool initial_value(const struct analysis *s, const struct node *v, uint8_t bytes[static 128])
{
    const bool integer = v->type->number.width == 1 && !scalar_is_float(v->type->number.scalar);
    if (integer && v->init->kind == NODE_LITERAL) {
        AUTO_FREE char *text = node_text(s->tree, v->init);
        const uint64_t value = strtoull(text, NULL, 0);
        memcpy(bytes, &value, sizeof value);
        return true;
    }
    const struct node *use = s->first_use[v - s->tree->nodes];
    if (use && !node_is_written(use) && analysis_value(s, use, bytes))
        return true;
    return v->init->type->size == v->type->size && analysis_value(s, v->init, bytes);
}

/* The variable becomes the parameter, and keeps its name. */
static bool propose_variable(const struct analysis *s, struct edits *out, const struct node *kernel,
                             const struct node *v)
{
    uint8_t bytes[128] = { 0 };
    if (v->type->kind != TYPE_NUMBER || !v->init || v->at == NO_TOKEN ||
        !initial_value(s, v, bytes))
        return false;
    struct edit *e = edit_new(out, v->at, 0);
    edit_delete_declarator(e, s->tokens, v);
    edit_add_parameter(s, e, kernel, v->type, v->name, bytes);
    return true;
}

const struct node *edit_open_kernel(const struct analysis *s)
{
    const struct node *kernel =
        s->c->n_launches == 1 ? tree_function(s->tree, s->c->launches[0].kernel) : NULL;
    return kernel && !kernel->in_macro && analysis_count_uses(s, kernel) == 0 &&
                   token_is(s->tokens, kernel->at + 1, "(")
               ? kernel
               : NULL;
}

static void propose(const struct analysis *s, struct edits *out)
{
    const struct node *kernel = edit_open_kernel(s);
    if (!kernel)
        return;
    AUTO_FREE char *name = analysis_fresh_name(s, "value");
    uint8_t bytes[128];
    const struct node *taken = NULL;
    FOR_SUBTREE (n, kernel->body) {
        if (n->kind == NODE_VARIABLE && !n->in_macro && propose_variable(s, out, kernel, n))
            taken = n->init;
        if (n == taken || !node_is_number_value(n) || n->kind == NODE_PAREN ||
            node_size(n) < WORTH_AN_ARGUMENT || !analysis_value(s, n, bytes))
            continue;
        struct edit *e = edit_new(out, n->at != NO_TOKEN ? n->at : n->last, 1);
        edit_splice(e, n->first, n->last, "%s", name);
        edit_add_parameter(s, e, kernel, n->type, name, bytes);
        e->risk = 1.5;
    }
}

const struct pass pass_inputs = { "inputs",      propose,      NEEDS_TREE,
                                  .hazard = 0.4, .density = 2, .max_tokens = 600 };
