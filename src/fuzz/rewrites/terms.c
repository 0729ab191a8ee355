#include "fuzz/rewrites/terms.h"

#include <math.h>

#include "lang/kinds.h"
#include "reduce/literal.h"

bool term_is_value(const struct node *n)
{
    if (!node_is_number_value(n) || n->type->kind != TYPE_NUMBER || n->kind == NODE_PAREN)
        return false;
    for (; node_is_expression(n); n = n->parent) {
        const struct node *above = n->parent;
        if (above->type->kind == TYPE_POINTER || (above->kind == NODE_INDEX && above->child != n) ||
            (above->kind == NODE_CALL && str_starts(above->name, "get_")) || node_is_loop(above) ||
            above->kind == NODE_CASE)
            return false;
    }
    return true;
}

bool term_is_statement(const struct node *n)
{
    if (n->parent->kind != NODE_BLOCK || n->kind == NODE_DECLARATION || n->kind == NODE_EMPTY)
        return false;
    FOR_SUBTREE (part, n)
        if (part->kind == NODE_LABEL ||
            (part->kind == NODE_CASE && !node_contains(n, jump_target(part))))
            return false;
    return true;
}

bool term_synchronises(const struct node *n)
{
    FOR_SUBTREE (call, n)
        if (call->kind == NODE_CALL &&
            (str_eq(call->name, "barrier") || strstr(call->name, "work_group_") ||
             strstr(call->name, "sub_group_")))
            return true;
    return false;
}

bool types_match(struct value_type a, struct value_type b)
{
    return a.scalar == b.scalar && a.width == b.width;
}

const char *term_builtins(struct value_type type, size_t operands)
{
    static const char *const families[][3] = {
        { "clz popcount", "add_sat sub_sat hadd rhadd mul_hi rotate min max",
          "mad_sat mad_hi bitselect" },
        { "fabs floor ceil trunc rint round sign logb sqrt cbrt sin cos exp2 log1p atan tanh",
          "fmin fmax fmod remainder copysign fdim hypot maxmag minmag nextafter step",
          "fma bitselect" },
    };
    return operands >= 1 && operands <= 3 ? families[scalar_is_float(type.scalar)][operands - 1]
                                          : NULL;
}

bool term_is_uniform(const struct node *n)
{
    const bool is_operator = n->kind == NODE_BINARY && str_has_word("+ - * / % & | ^ << >>", n->op);
    if ((!is_operator && (n->kind != NODE_CALL || n->declaration)) || !n->child ||
        n->type->kind != TYPE_NUMBER || node_has_effect(n) || term_synchronises(n))
        return false;
    FOR_CHILDREN (operand, n)
        if (operand->in_macro || operand->converted->kind != TYPE_NUMBER ||
            !types_match(operand->converted->number, n->type->number))
            return false;
    return true;
}

char *term_type(struct value_type type)
{
    struct buf text = { 0 };
    value_type_write(type, &text);
    return buf_take(&text);
}

char *term_converted(const char *text, struct value_type from, struct value_type to)
{
    AUTO_BUF lanes = { 0 };
    buf_addf(&lanes, "(%s)", text);
    for (uint32_t i = 0; from.width > 1 && from.width != to.width && i < to.width; i++)
        buf_addf(&lanes, "%s%x", i == 0 ? ".s" : "", i % from.width);
    AUTO_FREE char *kept =
        term_type((struct value_type){ to.scalar, from.width > 1 ? to.width : 1 });
    const bool saturates = scalar_is_float(from.scalar) && !scalar_is_float(to.scalar);
    AUTO_FREE char *value =
        from.scalar == to.scalar
            ? xstrdup(lanes.data)
            : xasprintf("convert_%s%s(%s)", kept, saturates ? "_sat" : "", lanes.data);
    AUTO_FREE char *wanted = term_type(to);
    return from.width == 1 && to.width > 1 ? xasprintf("((%s)(%s))", wanted, value) : MOVE(value);
}

void term_edge_value(struct random *dice, enum scalar s, uint8_t *bytes)
{
    static const double reals[] = { 0, 0.25, 0.5, 1, 1.5, 2, 2.5, 3, 0.1, 127.5, 255, 2048, 65504 };
    const bool negative = random_below(dice, 3) == 0;
    if (scalar_is_float(s)) {
        const double x = random_below(dice, 6) == 0 && s != SCALAR_HALF
                             ? ldexp(1, (int)random_below(dice, 100) - 34)
                             : reals[random_below(dice, ARRAY_SIZE(reals))];
        scalar_set_real(s, negative ? -x : x, bytes);
        return;
    }
    const uint32_t bits = 8 * (uint32_t)scalar_size(s), kind = random_below(dice, 8);
    const uint64_t power = UINT64_C(1) << (kind < 5 ? bits - 1 : random_below(dice, bits));
    const uint64_t x = kind < 3   ? random_below(dice, 5)
                       : kind < 7 ? power + random_below(dice, 3) - 1
                                  : random_next(dice);
    scalar_set_bits(s, negative ? -x : x, bytes);
}

char *term_literal(const struct draft *d, struct value_type type)
{
    uint8_t bytes[128] = { 0 };
    const size_t size = scalar_size(type.scalar);
    for (uint32_t i = 0; i < type.width; i++)
        term_edge_value(d->dice, type.scalar, bytes + i * size);
    for (uint32_t i = draft_roll(d, 2) ? type.width : 1; i < type.width; i++)
        memcpy(bytes + i * size, bytes, size);
    AUTO_FREE char *spelling = term_type(type);
    AUTO_FREE char *literal = literal_of(
        &(struct type){ .kind = TYPE_NUMBER, .number = type, .spelling = spelling }, bytes, 0);
    return type.width > 1 ? xasprintf("(%s)", literal) : xasprintf("((%s)%s)", spelling, literal);
}

/* One of the very type is likelier. */
static const struct node *pick_variable(const struct draft *d, const struct node *at,
                                        struct value_type type)
{
    const struct node *picked = NULL, *function = node_enclosing(at, NODE_FUNCTION);
    uint32_t total = 0;
    for (const struct node *v = function; v && v < at; v++) {
        const bool is_set = v->kind == NODE_PARAMETER || (v->kind == NODE_VARIABLE && v->init);
        if (!is_set || v->type->kind != TYPE_NUMBER || !*v->name || node_contains(v, at) ||
            !node_contains(v->kind == NODE_PARAMETER ? v->parent : v->parent->parent, at))
            continue;
        const uint32_t weight = types_match(v->type->number, type) ? 4 : 1;
        if (draft_roll(d, total += weight) < weight)
            picked = v;
    }
    return picked;
}

char *term_any(const struct draft *d, const struct node *at, struct value_type type)
{
    const struct node *v = draft_roll(d, 4) ? pick_variable(d, at, type) : NULL;
    if (v)
        return term_converted(v->name, v->type->number, type);
    if (draft_roll(d, 3) == 0)
        return term_converted("(uint)get_global_id(0)", (struct value_type){ SCALAR_UINT, 1 },
                              type);
    return term_literal(d, type);
}
