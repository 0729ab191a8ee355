/*
 * Computes what is constant. Applications' kernels are templates: most of their index arithmetic,
 * branches and parameters have one value in the launch at hand.
 */
#include "reduce/known.h"
#include "reduce/passes/list.h"

/* For fewer tokens, the passes that take one variable at a time do as well. */
#define LEAST_SWEPT 30

static void write_value(struct edit *e, const struct node *n, uint64_t value)
{
    uint8_t bytes[sizeof value];
    scalar_set_bits(n->type->kind == TYPE_BOOL ? SCALAR_UCHAR : n->type->number.scalar, value,
                    bytes);
    edit_make_literal(e, n, bytes, value != 0);
}

static bool is_neutral(const struct node *n, const struct node *operand, uint64_t value)
{
    const bool is_right = operand != n->child;
    return value == 0   ? str_has_word(is_right ? "+ - | ^ << >>" : "+ | ^", n->op)
           : value == 1 ? str_has_word(is_right ? "* /" : "*", n->op)
                        : false;
}

/* x * 1, and the like. */
static void drop_neutral(struct known *k, struct edits *out, const struct node *n)
{
    FOR_CHILDREN (operand, n) {
        const struct node *other = operand->next ? operand->next : n->child;
        uint64_t value;
        if (known_value(k, operand, &value) && is_neutral(n, operand, value) &&
            str_eq(other->type->spelling, n->type->spelling)) {
            edit_keep(edit_new(out, n->at, 1), n, other);
            return;
        }
    }
}

static void take_branch(struct known *k, struct edits *out, const struct node *n, uint32_t anchor)
{
    uint64_t value;
    if (!known_value(k, n->child, &value) || node_is_jumped_into(n))
        return;
    const struct node *taken = node_child(n, value ? 1 : 2);
    if (!taken)
        edit_delete_statement(edit_new(out, anchor, 2), k->analysis->tokens, n);
    else if (str_eq(taken->type->spelling, n->type->spelling))
        edit_keep(edit_new(out, anchor, 2), n, taken);
}

/* An array's length has no node. */
static void write_length(const struct analysis *s, struct edits *out, const struct node *v)
{
    const uint32_t open = v->at + 1;
    if (!token_is(s->tokens, open, "[") || s->tokens->items[open].partner == NO_TOKEN ||
        s->tokens->items[open].partner <= open + 2 || analysis_is_pinned(s, open + 1))
        return;
    edit_splice(edit_new(out, open, 3), open + 1, s->tokens->items[open].partner - 1, "%u",
                (uint32_t)v->type->length);
}

static void propose_folds(const struct analysis *s, struct edits *out)
{
    AUTO_KNOWN k;
    known_init(&k, s, KNOWS_LITERALS);
    const struct node *done = s->tree->nodes;
    FOR_NODES (n, s->tree) {
        const uint32_t anchor = n->kind == NODE_IF ? n->first : n->at;
        uint64_t value;
        if (n < done || n->in_macro || anchor == NO_TOKEN || n->kind == NODE_PAREN)
            continue;
        if (n->kind == NODE_VARIABLE && n->type->kind == TYPE_ARRAY)
            write_length(s, out, n);
        if (analysis_is_pinned(s, anchor))
            continue;
        /* A narrow type has no literals. */
        if (n->child && n->type->size >= sizeof(int32_t) && known_value(&k, n, &value)) {
            write_value(edit_new(out, anchor, 0), n, value);
            done = n->end;
        } else if (n->kind == NODE_BINARY && type_is_integer(n->type)) {
            drop_neutral(&k, out, n);
        } else if (n->kind == NODE_IF || n->kind == NODE_CONDITIONAL) {
            take_branch(&k, out, n, anchor);
        }
    }
}

/* Sweeping takes the variables and parameters, and the branches that are then decided. */
static double specialise(const struct analysis *s, struct edits *out, enum knowledge knowledge,
                         double least_swept)
{
    AUTO_KNOWN k;
    AUTO_KNOWN literals;
    known_init(&k, s, knowledge);
    known_init(&literals, s, KNOWS_LITERALS);
    struct edit *e = edit_new(out, NO_TOKEN, knowledge);
    const struct node *done = s->tree->nodes;
    FOR_NODES (n, s->tree) {
        uint64_t value, folded;
        if (n < done || !known_value(&k, n, &value))
            continue;
        done = n->end;
        if (!node_is_expression(n))
            e->swept +=
                node_size(n) + 1.0 +
                (n->kind == NODE_PARAMETER ? 2.0 * (double)analysis_count_uses(s, n->parent) : 0);
        else if (node_is_number_value(n) && !known_value(&literals, n, &folded))
            write_value(e, n, value);
    }
    e->risk = knowledge == KNOWS_ARGUMENTS ? 5 : 1;
    const double swept = e->swept;
    e->bonus = swept < least_swept ? -1e9 : 0;
    return swept;
}

static void propose_specialised(const struct analysis *s, struct edits *out)
{
    const double swept = specialise(s, out, KNOWS_VARIABLES, LEAST_SWEPT);
    specialise(s, out, KNOWS_ARGUMENTS, swept + LEAST_SWEPT);
}

const struct pass pass_fold = { "fold", propose_folds, NEEDS_TREE, .hazard = 0.0005,
                                .sweeps = true };
const struct pass pass_specialise = { "specialise", propose_specialised, NEEDS_TREE,
                                      .hazard = 0.1 };
