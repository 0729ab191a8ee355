#include "check/engine/integer.h"

#include <inttypes.h>

#include "check/engine/cause.h"
#include "check/engine/findings.h"
#include "check/engine/real.h"

const char *integer_name(uint32_t width)
{
    return width == 8 ? "char" : width == 16 ? "short" : width == 32 ? "int" : "long";
}

/* Where an operand is unset, so are the bits of the result that are not known. */
static struct lane by_bits(const struct lane *a, const struct lane *b, uint32_t width,
                           uint64_t bits, uint64_t known)
{
    struct lane l = lane_partly(bits, width, known, lanes_cause(a, b));
    if (l.tag && (lane_is_unset(a) || lane_is_unset(b)))
        l.tag = tag_make(UNSET, lane_cause(lane_is_unset(a) ? a : b));
    return l;
}

static struct interval corners(int128 p, int128 q, int128 r, int128 s)
{
    return (struct interval){ MIN(MIN(p, q), MIN(r, s)), MAX(MAX(p, q), MAX(r, s)) };
}

/* With whichever sign makes it narrower; modulo its width that is the same. */
static struct interval narrowest(const struct lane *l, uint32_t width)
{
    const struct interval x = lane_interval(l, width, false), y = lane_interval(l, width, true);
    return x.hi - x.lo < y.hi - y.lo ? x : y;
}

static struct lane unsure_logic(enum arithmetic arithmetic, uint32_t width, const struct lane *a,
                                const struct lane *b, uint64_t bits)
{
    const uint64_t x = lane_known(a, width), y = lane_known(b, width);
    if (arithmetic == INTEGER_AND && lane_is_exact(b) && lane_knowledge(a) == INTEGER) {
        const struct interval r = narrowest(a, width);
        const bool is_low_mask = (b->bits & (b->bits + 1)) == 0;
        if (is_low_mask && (r.lo | b->bits) == (r.hi | b->bits))
            return lane_within(bits, width, (struct interval){ r.lo & b->bits, r.hi & b->bits },
                               lane_cause(a));
    }
    if (arithmetic == INTEGER_AND && lane_is_exact(b) && lane_knowledge(a) == ADDRESS &&
        (b->bits | x) == width_mask(width)) {
        struct lane aligned = *a;
        aligned.bits = bits;
        return aligned;
    }
    const uint64_t decided = arithmetic == INTEGER_AND  ? (x & ~a->bits) | (y & ~b->bits)
                             : arithmetic == INTEGER_OR ? (x & a->bits) | (y & b->bits)
                                                        : 0;
    return by_bits(a, b, width, bits, (x & y) | decided);
}

static struct lane unsure_shift(bool left, uint32_t width, bool is_signed, const struct lane *a,
                                const struct lane *b, uint64_t bits)
{
    if (!lane_is_exact(b))
        return by_bits(a, b, width, bits, lane_is_exact(a) && a->bits == 0 ? UINT64_MAX : 0);
    const uint32_t count = (uint32_t)(b->bits % width);
    if (lane_knowledge(a) == INTEGER || lane_knowledge(a) == REAL ||
        (!left && lane_knowledge(a) == FREE)) {
        const struct interval r = left ? narrowest(a, width) : lane_interval(a, width, is_signed);
        const int128 factor = (int128)1 << count;
        const struct lane l = lane_within(bits, width,
                                          left ? (struct interval){ r.lo * factor, r.hi * factor }
                                               : (struct interval){ r.lo >> count, r.hi >> count },
                                          lane_cause(a));
        if (lane_knowledge(&l) != FREE)
            return l;
    }
    const uint64_t open = ~lane_known(a, width) & width_mask(width);
    return by_bits(a, b, width, bits,
                   ~(left        ? open << count
                     : is_signed ? (uint64_t)(sign_extend(open, width) >> count)
                                 : open >> count));
}

static struct lane unsure_division(bool divides, uint32_t width, bool is_signed,
                                   const struct lane *a, const struct lane *b, uint64_t bits)
{
    const struct interval x = lane_interval(a, width, is_signed);
    const struct interval y = lane_interval(b, width, is_signed);
    const uint32_t cause = lanes_cause(a, b);
    if (y.lo <= 0 && y.hi >= 0)
        return lane_free(bits, cause);
    if (divides) {
        const struct interval r = corners(x.lo / y.lo, x.lo / y.hi, x.hi / y.lo, x.hi / y.hi);
        return is_signed && r.hi > width_mask(width) >> 1 ? lane_free(bits, cause)
                                                          : lane_within(bits, width, r, cause);
    }
    if (y.lo == y.hi && x.lo / y.lo == x.hi / y.lo)
        return lane_within(bits, width, (struct interval){ x.lo % y.lo, x.hi % y.lo }, cause);
    const uint64_t low = b->bits - 1;
    if (y.lo == y.hi && !is_signed && (b->bits & low) == 0 && (lane_known(a, width) & low) == low)
        return lane_exact(bits);
    const int128 most = MAX(-y.lo, y.hi) - 1;
    return lane_within(bits, width, (struct interval){ x.lo < 0 ? -most : 0, x.hi > 0 ? most : 0 },
                       cause);
}

/* Single bytes of addresses do not tell. */
static bool in_one_object(const struct lane *a, const struct lane *b, uint32_t width)
{
    return lane_knowledge(a) == ADDRESS && lane_knowledge(b) == ADDRESS && width >= 32 &&
           a->known == b->known && a->known;
}

/* An address stays one when it is moved, and two in one object are a known distance apart. */
static bool moves_address(enum arithmetic arithmetic, uint32_t width, const struct lane *a,
                          const struct lane *b, uint64_t bits, struct lane *ret)
{
    const bool first = lane_knowledge(a) == ADDRESS, second = lane_knowledge(b) == ADDRESS;
    if (arithmetic == INTEGER_SUBTRACT && in_one_object(a, b, width))
        *ret = lane_exact(bits);
    else if (arithmetic <= INTEGER_SUBTRACT && first && lane_is_exact(b))
        *ret = *a;
    else if (arithmetic == INTEGER_ADD && second && lane_is_exact(a))
        *ret = *b;
    else
        return false;
    ret->bits = bits;
    return true;
}

struct lane integer_unsure(enum arithmetic arithmetic, uint32_t width, bool is_signed,
                           const struct lane *a, const struct lane *b, uint64_t bits)
{
    if (lane_is_exact(a) && lane_is_exact(b))
        return lane_exact(bits);
    if (arithmetic >= INTEGER_SHIFT_LEFT)
        return unsure_shift(arithmetic == INTEGER_SHIFT_LEFT, width, is_signed, a, b, bits);
    if (arithmetic >= INTEGER_AND)
        return unsure_logic(arithmetic, width, a, b, bits);
    if (lane_is_unset(a) || lane_is_unset(b))
        return by_bits(a, b, width, bits, 0);
    if (arithmetic >= INTEGER_DIVIDE)
        return unsure_division(arithmetic == INTEGER_DIVIDE, width, is_signed, a, b, bits);
    struct lane moved;
    if (moves_address(arithmetic, width, a, b, bits, &moved))
        return moved;

    const struct interval x = is_signed ? lane_interval(a, width, true) : narrowest(a, width);
    const struct interval y = is_signed ? lane_interval(b, width, true) : narrowest(b, width);
    const uint32_t cause = lanes_cause(a, b);
    if (arithmetic == INTEGER_MULTIPLY && x.hi > INT64_MAX && y.hi > INT64_MAX)
        return lane_free(bits, cause);
    const struct interval r = arithmetic == INTEGER_ADD
                                  ? (struct interval){ x.lo + y.lo, x.hi + y.hi }
                              : arithmetic == INTEGER_SUBTRACT
                                  ? (struct interval){ x.lo - y.hi, x.hi - y.lo }
                                  : corners(x.lo * y.lo, x.lo * y.hi, x.hi * y.lo, x.hi * y.hi);
    const int128 max = width_mask(width) >> 1;
    if (is_signed && (r.lo < -max - 1 || r.hi > max))
        return lane_free(bits, cause);
    return lane_within(bits, width, r, cause);
}

HOT uint32_t order_of(uint32_t width, bool is_signed, uint64_t a, uint64_t b)
{
    const uint64_t bias = (uint64_t)is_signed << (width - 1);
    return a == b ? IS_EQUAL : (a ^ bias) > (b ^ bias) ? IS_GREATER : IS_LESS;
}

struct lane integer_compare(uint32_t width, bool is_signed, const struct lane *a,
                            const struct lane *b, uint32_t relations)
{
    const bool truth = order_of(width, is_signed, a->bits, b->bits) & relations;
    const struct interval x = lane_interval(a, width, is_signed);
    const struct interval y = lane_interval(b, width, is_signed);
    const struct interval s = lane_interval(a, width, !is_signed);
    const struct interval t = lane_interval(b, width, !is_signed);
    const bool differ = (a->bits ^ b->bits) & lane_known(a, width) & lane_known(b, width) ||
                        x.lo > y.hi || y.lo > x.hi || s.lo > t.hi || t.lo > s.hi;
    const uint32_t possible =
        (x.lo < y.hi ? IS_LESS : 0) | (x.hi > y.lo ? IS_GREATER : 0) | (differ ? 0 : IS_EQUAL);
    const bool decided =
        in_one_object(a, b, width) || !(possible & relations) || !(possible & ~relations);
    return by_bits(a, b, 1, truth, decided);
}

struct lane integer_resize(const struct lane *a, uint32_t from, uint32_t to, bool is_signed)
{
    const uint64_t bits =
        (is_signed ? (uint64_t)sign_extend(a->bits, from) : a->bits) & width_mask(to);
    const enum knowledge k = lane_knowledge(a);
    if (from == to)
        return *a;
    if (k == ADDRESS && from == 32 && to == 64)
        return (struct lane){ .bits = bits, .tag = a->tag, .extra = a->extra, .known = a->known };
    if (k <= INTEGER || k == FREE)
        return lane_within(bits, to,
                           to > from ? lane_interval(a, from, is_signed) : narrowest(a, from),
                           lane_cause(a));
    const uint64_t open = ~lane_known(a, from) & width_mask(from);
    return by_bits(a, a, to, bits, ~(is_signed ? (uint64_t)sign_extend(open, from) : open));
}

COLD const struct op *finish_slowly(const struct op *op, struct item *item,
                                    enum arithmetic arithmetic, uint64_t bits)
{
    *slot(item, op->to) = integer_unsure(arithmetic, op->width, op->variant, slot(item, op->a),
                                         slot(item, op->b), bits);
    return op + 1;
}

HOT const struct op *finish(const struct op *op, struct item *item, enum arithmetic arithmetic,
                            uint64_t bits)
{
    if (UNLIKELY(slot(item, op->a)->tag | slot(item, op->b)->tag))
        return finish_slowly(op, item, arithmetic, bits & op->x.mask);
    struct lane *to = slot(item, op->to);
    to->bits = bits & op->x.mask;
    to->tag = EXACT;
    return op + 1;
}

#define A (slot(item, op->a)->bits)
#define B (slot(item, op->b)->bits)

COLD const struct op *overflow(const struct op *op, struct item *item, enum arithmetic arithmetic,
                               uint64_t bits)
{
    if (!lane_is_unset(slot(item, op->a)) && !lane_is_unset(slot(item, op->b)))
        problem(item, op, "signed-overflow", "%" PRId64 " %c %" PRId64 " overflows %s%s",
                sign_extend(A, op->width), "+-*"[arithmetic], sign_extend(B, op->width),
                integer_name(op->width), lane_label(op->lane, op->lanes).text);
    return finish(op, item, arithmetic, bits);
}

/* At the top of a word, a narrower integer overflows when the word does. */
#define TOP(bits) ((int64_t)((bits) << (64 - op->width)))

static const struct op *add_signed(const struct op *op, struct item *item)
{
    int64_t top;
    return UNLIKELY(__builtin_add_overflow(TOP(A), TOP(B), &top))
               ? overflow(op, item, INTEGER_ADD, A + B)
               : finish(op, item, INTEGER_ADD, A + B);
}

static const struct op *subtract_signed(const struct op *op, struct item *item)
{
    int64_t top;
    return UNLIKELY(__builtin_sub_overflow(TOP(A), TOP(B), &top))
               ? overflow(op, item, INTEGER_SUBTRACT, A - B)
               : finish(op, item, INTEGER_SUBTRACT, A - B);
}

static const struct op *multiply_signed(const struct op *op, struct item *item)
{
    int64_t top;
    return UNLIKELY(__builtin_mul_overflow(TOP(A), sign_extend(B, op->width), &top))
               ? overflow(op, item, INTEGER_MULTIPLY, A * B)
               : finish(op, item, INTEGER_MULTIPLY, A * B);
}

#define PLAIN_OP(name, arithmetic, expression)                           \
    static const struct op *name(const struct op *op, struct item *item) \
    {                                                                    \
        return finish(op, item, arithmetic, expression);                 \
    }

/* Clang has masked the count of a shift already. */
PLAIN_OP(add, INTEGER_ADD, A + B)
PLAIN_OP(subtract, INTEGER_SUBTRACT, A - B)
PLAIN_OP(multiply, INTEGER_MULTIPLY, (A * B))
PLAIN_OP(bit_and, INTEGER_AND, (A & B))
PLAIN_OP(bit_or, INTEGER_OR, A | B)
PLAIN_OP(bit_xor, INTEGER_XOR, A ^ B)
PLAIN_OP(shift_left, INTEGER_SHIFT_LEFT, A << (B & 63))
PLAIN_OP(shift_right, INTEGER_SHIFT_RIGHT, A >> (B & 63))
PLAIN_OP(shift_signed, INTEGER_SHIFT_RIGHT, (uint64_t)(sign_extend(A, op->width) >> (B & 63)))

/* OpenCL gives these an unspecified value, and no trap. */
COLD const struct op *divide_badly(const struct op *op, struct item *item,
                                   enum arithmetic arithmetic)
{
    const struct lane *b = slot(item, op->b);
    if (lane_is_unset(slot(item, op->a)) || lane_is_unset(b))
        return finish(op, item, arithmetic, 0);
    const uint32_t cause =
        b->bits == 0 ? BECAUSE(op, "division-by-zero", "divides by zero, which gives any value")
                     : BECAUSE(op, "division-overflow",
                               "divides the least value by -1, which gives any value");
    const char sign = arithmetic == INTEGER_DIVIDE ? '/' : '%';
    const int64_t x = sign_extend(A, op->width);
    const struct label lane = lane_label(op->lane, op->lanes);
    const char *kind = cause_get(cause)->reason->kind;
    struct run *run = item_run(item);
    if (!item_explores(item) && b->bits != 0)
        run_find(run, FINDING_UNSPECIFIED, kind, op->site->line, "%" PRId64 " %c -1 overflows %s%s",
                 x, sign, integer_name(op->width), lane.text);
    else if (!item_explores(item))
        run_find(run, FINDING_UNSPECIFIED, kind, op->site->line,
                 "%s%" PRIu64 " %c 0 divides by zero%s", op->variant && x < 0 ? "-" : "",
                 op->variant && x < 0 ? -(uint64_t)x : A, sign, lane.text);
    *slot(item, op->to) = lane_free(0, cause);
    return op + 1;
}

HOT const struct op *divide_either(const struct op *op, struct item *item,
                                   enum arithmetic arithmetic)
{
    const bool divides = arithmetic == INTEGER_DIVIDE;
    if (UNLIKELY(lane_is_unset(slot(item, op->b))) && op->lanes == 1)
        problem_unset(item_run(item), item, op, slot(item, op->b), "is a divisor");
    if (UNLIKELY(B == 0 || (op->variant && B == op->x.mask && TOP(A) == INT64_MIN)))
        return divide_badly(op, item, arithmetic);
    const int64_t x = sign_extend(A, op->width), y = sign_extend(B, op->width);
    /* Dividing 32 bits is several times faster. */
    if (!((A | B) >> (op->variant ? MIN(op->width, 32) - 1 : 32)))
        return finish(op, item, arithmetic,
                      divides ? (uint32_t)A / (uint32_t)B : (uint32_t)A % (uint32_t)B);
    if (op->variant)
        return finish(op, item, arithmetic, (uint64_t)(divides ? x / y : x % y));
    return finish(op, item, arithmetic, divides ? A / B : A % B);
}

static const struct op *divide(const struct op *op, struct item *item)
{
    return divide_either(op, item, INTEGER_DIVIDE);
}

static const struct op *take_remainder(const struct op *op, struct item *item)
{
    return divide_either(op, item, INTEGER_REMAINDER);
}

op_fn *integer_op(enum arithmetic arithmetic, bool is_signed)
{
    static op_fn *const ops[][2] = {
        [INTEGER_ADD] = { add, add_signed },
        [INTEGER_SUBTRACT] = { subtract, subtract_signed },
        [INTEGER_MULTIPLY] = { multiply, multiply_signed },
        [INTEGER_DIVIDE] = { divide, divide },
        [INTEGER_REMAINDER] = { take_remainder, take_remainder },
        [INTEGER_AND] = { bit_and, bit_and },
        [INTEGER_OR] = { bit_or, bit_or },
        [INTEGER_XOR] = { bit_xor, bit_xor },
        [INTEGER_SHIFT_LEFT] = { shift_left, shift_left },
        [INTEGER_SHIFT_RIGHT] = { shift_right, shift_signed },
    };
    return ops[arithmetic][is_signed];
}

COLD const struct op *compare_slowly(const struct op *op, struct item *item)
{
    *slot(item, op->to) =
        integer_compare(op->width, op->variant, slot(item, op->a), slot(item, op->b), op->number);
    return op + 1;
}

const struct op *op_integer_compare(const struct op *op, struct item *item)
{
    if (UNLIKELY(slot(item, op->a)->tag | slot(item, op->b)->tag))
        return compare_slowly(op, item);
    const uint64_t bias = (uint64_t)op->variant << (op->width - 1), x = A ^ bias, y = B ^ bias;
    struct lane *to = slot(item, op->to);
    to->bits = op->number >> ((x > y) + 2 * (x < y)) & 1;
    to->tag = EXACT;
    return op + 1;
}

COLD const struct op *resize_slowly(const struct op *op, struct item *item)
{
    *slot(item, op->to) = integer_resize(slot(item, op->a), op->number, op->width, op->variant);
    return op + 1;
}

const struct op *op_integer_resize(const struct op *op, struct item *item)
{
    if (UNLIKELY(slot(item, op->a)->tag))
        return resize_slowly(op, item);
    struct lane *to = slot(item, op->to);
    to->bits = (op->variant ? (uint64_t)sign_extend(A, op->number) : A) & op->x.mask;
    to->tag = EXACT;
    return op + 1;
}
