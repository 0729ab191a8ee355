/*
 * OpenCL only reserves the type, and some compilers give it 64 bits. So a result is exact only if
 * its operands would fit those too.
 */
#include "check/engine/wide.h"

#include "check/engine/cause.h"
#include "check/engine/findings.h"
#include "check/engine/integer.h"
#include "check/engine/real.h"

typedef unsigned __int128 uint128;

static uint128 bits_of(const struct lane *l)
{
    return (uint128)l[1].bits << 64 | l[0].bits;
}

static bool fits(uint128 x, bool is_signed)
{
    return is_signed ? (int128)x == (int64_t)x : x == (uint64_t)x;
}

static uint128 compute(const struct op *op, struct item *item, uint128 x, uint128 y)
{
    const int128 s = (int128)x, t = (int128)y;
    int128 result = 0;
    bool overflows = false;
    switch (op->number) {
    case INTEGER_ADD:
        overflows = __builtin_add_overflow(s, t, &result);
        break;
    case INTEGER_SUBTRACT:
        overflows = __builtin_sub_overflow(s, t, &result);
        break;
    case INTEGER_MULTIPLY:
        overflows = __builtin_mul_overflow(s, t, &result);
        break;
    case INTEGER_DIVIDE:
        return y == 0 ? 0 : !op->variant ? x / y : t == -1 ? -x : (uint128)(s / t);
    case INTEGER_REMAINDER:
        return y == 0 ? 0 : !op->variant ? x % y : t == -1 ? 0 : (uint128)(s % t);
    case INTEGER_AND:
        return x & y;
    case INTEGER_OR:
        return x | y;
    case INTEGER_XOR:
        return x ^ y;
    case INTEGER_SHIFT_LEFT:
        return x << (y & 127);
    case INTEGER_SHIFT_RIGHT:
        return op->variant ? (uint128)(s >> (y & 127)) : x >> (y & 127);
    default:
        return ((x == y                          ? IS_EQUAL
                 : (op->variant ? s > t : x > y) ? IS_GREATER
                                                 : IS_LESS) &
                op->x.mask) != 0;
    }
    if (overflows && op->variant)
        problem(item, op, "signed-overflow", "'%c' overflows long long", "+-*"[op->number]);
    return (uint128)result;
}

/* Whether the high half, or the width itself, could show in the low half of the result. */
static bool width_matters(const struct op *op, uint128 x, uint128 y)
{
    switch (op->number) {
    case INTEGER_DIVIDE:
    case INTEGER_REMAINDER:
        return y == 0 || !fits(x, op->variant) || !fits(y, op->variant);
    case INTEGER_SHIFT_LEFT:
        return y >= 64;
    case INTEGER_SHIFT_RIGHT:
        return y >= 64 || !fits(x, op->variant);
    case WIDE_COMPARE:
        return !(fits(x, true) && fits(y, true) && (op->variant || op->x.mask == IS_EQUAL)) &&
               !(fits(x, false) && fits(y, false) && !op->variant);
    default:
        return op->number == WIDE_TO_REAL && !fits(x, op->variant);
    }
}

const struct op *op_wide(const struct op *op, struct item *item)
{
    const struct lane *a = slot(item, op->a), *b = slot(item, op->b);
    const bool from_narrow = op->number == WIDE_EXTEND || op->number == WIDE_FROM_REAL;
    const uint128 x = from_narrow ? 0 : bits_of(a), y = from_narrow ? 0 : bits_of(b);
    const double real = op->number == WIDE_FROM_REAL ? format_decode(op->width, a->bits) : 0;
    uint128 result;
    if (op->number == WIDE_EXTEND)
        result = op->variant ? (uint128)(int128)sign_extend(a->bits, op->width) : a->bits;
    else if (op->number == WIDE_FROM_REAL)
        result = fabs(real) < 0x1p126 ? (uint128)(int128)real : 0;
    else if (op->number == WIDE_TO_REAL)
        result = format_encode(
            op->width,
            format_round_slowly(op->width, op->variant ? (long double)(int128)x : (long double)x,
                                ROUND_NEAREST));
    else
        result = compute(op, item, x, y);

    uint32_t tag = EXACT;
    if (width_matters(op, x, y) || !(fabs(real) < 0x1p63))
        tag = tag_make(FREE, BECAUSE(op, "not-portable", "needs `long long` to have 128 bits"));
    for (size_t i = 0; i < 4; i++) {
        const struct lane *l = from_narrow ? a : i < 2 ? &a[i] : &b[i - 2];
        if (!lane_is_exact(l) && (tag & TAG_KNOWLEDGE) != UNSET)
            tag = tag_make(lane_is_unset(l) ? UNSET : FREE, lane_cause(l));
    }
    struct lane *to = slot(item, op->to);
    to[0] = (struct lane){ .bits = (uint64_t)result, .tag = tag };
    if (op->number != WIDE_COMPARE && op->number != WIDE_TO_REAL)
        to[1] = (struct lane){ .bits = (uint64_t)(result >> 64), .tag = tag };
    return op + 1;
}
