/* Replaces an expression by the value that it had in a reference run, or by 0 or 1. */
#include "reduce/passes/list.h"

/* One or two digits are as plain as a number gets. */
static bool is_plain(const struct analysis *s, const struct node *literal)
{
    AUTO_FREE char *text = token_text(s->tokens, literal->first);
    const size_t digits = strspn(text, "0123456789");
    return s->tokens->items[literal->first].kind != TOKEN_NUMBER ||
           (digits < 3 && strspn(text + digits, "UuLlf.0") == strlen(text + digits));
}

static void propose_literal(const struct analysis *s, struct edits *out, const struct node *n)
{
    /* Tidying then makes `*a` of it. */
    if (n->parent->kind == NODE_INDEX && n->parent->child != n &&
        !token_in(s->tokens, n->first, "0 0U 0L 0UL")) {
        struct edit *e = edit_new(out, n->first, 1);
        edit_make_constant(e, s, n, false, 0);
        e->bonus = 2;
    }
    if (is_plain(s, n) || n->parent->kind == NODE_CASE)
        return;
    struct edit *e = edit_new(out, n->first, 0);
    edit_make_constant(e, s, n, false, 1);
    e->bonus = 0.4;
    e->risk = 2;
}

static void propose_expression(const struct analysis *s, struct edits *out, const struct node *n)
{
    const struct node *operand, *user = node_user(n, &operand);
    /* A loop's condition cannot be constant, and a branch's is the business of other passes. */
    if (user->condition == operand)
        return;
    const uint32_t anchor = n->at != NO_TOKEN ? n->at : n->last;
    const bool index = node_is_index(n);
    uint8_t bytes[128];
    const bool known = analysis_value(s, n, bytes);
    /* Where two give the same source, the search's cache spares the second query. */
    edit_make_constant(edit_new(out, anchor, 0), s, n, known, !index);
    struct edit *e = edit_new(out, anchor, 1);
    edit_make_constant(e, s, n, false, known && !index);
    e->risk = index ? 1 : 4;
}

static void propose(const struct analysis *s, struct edits *out)
{
    FOR_NODES (n, s->tree) {
        if (!node_is_number_value(n) || n->kind == NODE_PAREN)
            continue;
        if (n->kind == NODE_LITERAL)
            propose_literal(s, out, n);
        else if (node_size(n) > 1)
            propose_expression(s, out, n);
    }
}

const struct pass pass_constants = { "constants", propose, NEEDS_TREE, .hazard = 0.3,
                                     .density = 3 };
