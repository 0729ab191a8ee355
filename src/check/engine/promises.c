#include "check/engine/promises.h"

#include <inttypes.h>

#include "check/engine/cause.h"
#include "check/engine/findings.h"
#include "check/engine/integer.h"
#include "check/engine/real.h"

static bool has_unset_operand(const struct op *op, struct item *item)
{
    return lane_is_unset(slot(item, op->a)) || lane_is_unset(slot(item, op->b));
}

/* It harms nobody until it is used. */
static void undefine(const struct op *op, struct item *item, uint32_t cause)
{
    *slot(item, op->to) = (struct lane){ .tag = tag_make(UNSET, cause) };
}

static bool fits(const struct op *op, bool is_signed, int128 x, int128 y)
{
    const int128 most = width_mask(op->width) >> is_signed, least = is_signed ? -most - 1 : 0;
    int128 result = op->number == INTEGER_ADD ? x + y : x - y;
    if (op->number >= INTEGER_MULTIPLY &&
        __builtin_mul_overflow(x, op->number == INTEGER_MULTIPLY ? y : (int128)1 << (y & 63),
                               &result))
        return false;
    return least <= result && result <= most;
}

static void check_range(const struct op *op, struct item *item, bool is_signed)
{
    const struct lane *a = slot(item, op->a), *b = slot(item, op->b);
    const bool shifts = op->number == INTEGER_SHIFT_LEFT;
    const struct lane ours[] = { lane_exact(a->bits), lane_exact(b->bits) };
    const struct interval x = lane_interval(a, op->width, is_signed);
    const struct interval y = lane_interval(b, op->width, is_signed);
    struct lane *to = slot(item, op->to);
    if (!fits(op, is_signed, lane_interval(&ours[0], op->width, is_signed).lo,
              lane_interval(&ours[1], op->width, is_signed).lo))
        problem(item, op, is_signed ? "signed-overflow" : "unsigned-overflow",
                "%" PRIu64 " %s %" PRIu64 " wraps in %u bits%s, and is decorated No%sWrap", a->bits,
                shifts ? "<<" : (const char *[]){ "+", "-", "*" }[op->number], b->bits, op->width,
                lane_label(op->lane, op->lanes).text, is_signed ? "Signed" : "Unsigned");
    else if (lane_knowledge(to) != ADDRESS && !lane_is_exact(to) &&
             !(fits(op, is_signed, x.lo, y.lo) && fits(op, is_signed, x.lo, y.hi) &&
               fits(op, is_signed, x.hi, y.lo) && fits(op, is_signed, x.hi, y.hi)))
        *to = lane_free(to->bits, lanes_cause(a, b));
}

const struct op *op_check_wrap(const struct op *op, struct item *item)
{
    if (op->variant & PROMISES_NO_WRAP && !has_unset_operand(op, item))
        check_range(op, item, true);
    if (op->variant & PROMISES_NO_CARRY && !has_unset_operand(op, item))
        check_range(op, item, false);
    return op + 1;
}

const struct op *op_check_shift(const struct op *op, struct item *item)
{
    if (slot(item, op->b)->bits < op->width || has_unset_operand(op, item))
        return op_check_wrap(op, item);
    undefine(op, item, BECAUSE(op, KIND_UNDEFINED_VALUE, "it shifts by its width or more"));
    return op + 1;
}

const struct op *op_check_divisor(const struct op *op, struct item *item)
{
    const struct lane *a = slot(item, op->a), *b = slot(item, op->b);
    if (has_unset_operand(op, item))
        return op + 1;
    if (b->bits == 0)
        problem(item, op, "division-by-zero", "divides by zero%s, which SPIR-V leaves undefined",
                lane_label(op->lane, op->lanes).text);
    else if (op->variant && b->bits == op->x.mask && a->bits == (op->x.mask >> 1) + 1)
        problem(item, op, "signed-overflow", "divides the least %s by -1%s",
                integer_name(op->width), lane_label(op->lane, op->lanes).text);
    else if (!lane_is_exact(b) && lane_interval(b, op->width, false).lo == 0 &&
             !item_explores(item))
        run_find_cause(item_run(item), FINDING_DOUBT, lane_cause(b), "a divisor may be zero");
    return op + 1;
}

const struct op *op_check_finite(const struct op *op, struct item *item)
{
    const int32_t slots[] = { op->a, op->b, op->to };
    const size_t count = op->number ? ARRAY_SIZE(slots) - 1 : ARRAY_SIZE(slots);
    for (size_t i = 0; i < count && !has_unset_operand(op, item); i++) {
        const double x = format_decode(op->width, slot(item, slots[i])->bits);
        if (op->variant & PROMISES_NOT_NAN && isnan(x))
            undefine(op, item, BECAUSE(op, KIND_FALSE_PROMISE, "it has a NaN in spite of NotNaN"));
        else if (op->variant & PROMISES_NOT_INFINITE && isinf(x))
            undefine(op, item,
                     BECAUSE(op, KIND_FALSE_PROMISE, "it has an infinity in spite of NotInf"));
    }
    return op + 1;
}

const struct op *op_check_promise(const struct op *op, struct item *item)
{
    const struct lane *holds = slot(item, op->a);
    if (!lane_is_unset(holds) && !holds->bits)
        problem(item, op, KIND_FALSE_PROMISE, "%s", (const char *)op->x.data);
    return op + 1;
}

const struct op *op_allow(const struct op *op, struct item *item)
{
    for (size_t i = 0; i < ARRAY_SIZE(item->freedom); i++)
        item->freedom[i] = item_run(item)->settings->freedom[i] | op->number;
    return op + 1;
}
