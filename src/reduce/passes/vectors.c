/* Narrows every vector of one width at once, to two lanes or to a scalar. */
#include "reduce/passes/list.h"

/* Where the width stands in int8, convert_int8_sat or as_int8; NULL for other words. */
static const char *width_in(const char *word, uint32_t width)
{
    const char *type = str_starts(word, "convert_") ? word + 8
                       : str_starts(word, "as_")    ? word + 3
                                                    : word;
    AUTO_FREE char *name = xmemdup(type, strcspn(type, "_"));
    struct value_type parsed;
    if (value_type_parse(name, &parsed) < 0 || parsed.width != width)
        return NULL;
    return type + strcspn(type, "0123456789");
}

static void narrow_literal(struct edit *e, const struct node *n, uint32_t to)
{
    const size_t count = node_count_children(n);
    const struct node *second = n->child->next;
    const bool pair =
        to == 2 && second && n->child->type->number.width == 1 && second->type->number.width == 1;
    edit_delete(e, (pair ? second : n->child)->last + 1, node_child(n, count - 1)->last);
}

static void narrow_swizzle(const struct analysis *s, struct edit *e, const struct node *n,
                           uint32_t to)
{
    if (n->type->number.width == 2 && to == 2)
        edit_splice(e, n->at, n->at, "yx");
    else if (to == 1 || n->type->number.width > 1)
        edit_delete(e, n->at - 1, n->at);
    else if (!token_in(s->tokens, n->at, "x s0 y s1"))
        edit_splice(e, n->at, n->at, "y");
}

static void narrow(const struct analysis *s, struct edits *out, uint32_t from, uint32_t to)
{
    struct edit *e = edit_new(out, NO_TOKEN, from << 8 | to);
    for (uint32_t i = 0; i < s->tokens->count; i++) {
        AUTO_FREE char *word = token_text(s->tokens, i);
        const char *digits = width_in(word, from);
        if (digits)
            edit_splice(e, i, i, "%.*s%s%s", (int)(digits - word), word, to == 2 ? "2" : "",
                        digits + strspn(digits, "0123456789"));
    }
    if (e->n_splices == 0)
        return;
    FOR_NODES (n, s->tree) {
        if (n->kind == NODE_VECTOR && n->child && n->type->number.width == from)
            narrow_literal(e, n, to);
        else if (n->kind == NODE_SWIZZLE && n->child->type->number.width == from && !n->in_macro)
            narrow_swizzle(s, e, n, to);
    }
    e->bonus = 1;
}

static void propose(const struct analysis *s, struct edits *out)
{
    static const uint32_t widths[] = { 16, 8, 4, 3, 2 };
    for (size_t i = 0; i < ARRAY_SIZE(widths); i++)
        for (uint32_t to = 1; to <= 2 && to < widths[i]; to++)
            narrow(s, out, widths[i], to);
}

const struct pass pass_vectors = { "vectors", propose, NEEDS_TREE, .hazard = 0.8,
                                   .max_tokens = 400 };
