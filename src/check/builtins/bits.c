/* The integer functions that count bits or move them. A bit that is open stays so where it goes. */
#include <inttypes.h>

#include "check/builtins/list.h"
#include "check/engine/cause.h"
#include "check/engine/findings.h"

static uint64_t open_bits(const struct lane *l, uint32_t width)
{
    return LIKELY(!l->tag) ? 0 : ~lane_known(l, width) & width_mask(width);
}

static struct lane undefined(const struct step *s)
{
    return lane_free(0, BECAUSE(s->op, KIND_BAD_ARGUMENT, "is not defined for its arguments"));
}

static uint32_t leading_zeros(uint64_t bits, uint32_t width)
{
    return bits ? (uint32_t)__builtin_clzll(bits) - (64 - width) : width;
}

static uint32_t trailing_zeros(uint64_t bits, uint32_t width)
{
    return bits ? (uint32_t)__builtin_ctzll(bits) : width;
}

/* The intrinsics have a second argument, which says that zero is not allowed. */
static struct lane zeros(const struct step *s, const struct lane *x, uint32_t count,
                         struct interval within)
{
    const uint32_t width = s->call->result.width;
    if (s->call->n_args == 1 || !x[1].bits || within.hi < width)
        return lane_within(count, width, within, lane_cause(x));
    if (count < width)
        return lane_free(count, lane_cause(x));
    problem(s->item, s->op, KIND_BAD_ARGUMENT, "__builtin_%s is given 0", s->call->name);
    return undefined(s);
}

static struct lane clz(const struct step *s, const struct lane *x)
{
    const uint32_t width = s->call->result.width;
    const struct interval r =
        x->tag ? lane_interval(x, width, false) : (struct interval){ x->bits, x->bits };
    return zeros(s, x, leading_zeros(x->bits, width),
                 (struct interval){ leading_zeros((uint64_t)r.hi, width),
                                    leading_zeros((uint64_t)r.lo, width) });
}

static struct lane ctz(const struct step *s, const struct lane *x)
{
    const uint32_t width = s->call->result.width;
    const uint64_t open = open_bits(x, width);
    return zeros(s, x, trailing_zeros(x->bits, width),
                 (struct interval){ trailing_zeros(x->bits | open, width),
                                    trailing_zeros(x->bits & ~open, width) });
}

static struct lane popcount(const struct step *s, const struct lane *x)
{
    const uint32_t width = s->call->result.width, count = (uint32_t)__builtin_popcountll(x->bits);
    const uint64_t open = open_bits(x, width);
    if (!open)
        return lane_exact(count);
    return lane_within(count, width,
                       (struct interval){ __builtin_popcountll(x->bits & ~open),
                                          __builtin_popcountll(x->bits | open) },
                       lane_cause(x));
}

static struct lane with_open(const struct step *s, const struct lane *x, uint64_t bits,
                             uint64_t open)
{
    const uint32_t width = s->call->result.width;
    if (LIKELY(!open))
        return lane_exact(bits & width_mask(width));
    uint32_t cause = 0;
    for (size_t i = 0; i < s->call->n_args && !cause; i++)
        cause = lane_cause(&x[i]);
    return lane_partly(bits & width_mask(width), width, ~open, cause);
}

/* `width` bits of the two side by side, from `count` below the top. */
static uint64_t funnel(uint64_t high, uint64_t low, uint32_t count, uint32_t width)
{
    return count == 0 ? high : count == width ? low : high << count | low >> (width - count);
}

/* The variant says that it goes to the right. */
static struct lane shift_pair(const struct step *s, const struct lane *x)
{
    const uint32_t width = s->call->result.width;
    const struct lane *low = &x[s->call->n_args - 2], *by = low + 1;
    const uint32_t given = (uint32_t)by->bits & (width - 1);
    const uint32_t count = s->call->variant ? width - given : given;
    return with_open(s, x, funnel(x->bits, low->bits, count, width),
                     open_bits(by, width) & (width - 1)
                         ? UINT64_MAX
                         : funnel(open_bits(x, width), open_bits(low, width), count, width));
}

static uint64_t reversed(uint64_t bits, uint32_t width, bool bytes_only)
{
    bits = __builtin_bswap64(bits);
    if (!bytes_only) {
        bits = (bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f);
        bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
        bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
    }
    return bits >> (64 - width);
}

/* The variant says that the bits of a byte keep their order. */
static struct lane reverse(const struct step *s, const struct lane *x)
{
    const uint32_t width = s->call->result.width;
    return with_open(s, x, reversed(x->bits, width, s->call->variant),
                     reversed(open_bits(x, width), width, s->call->variant));
}

/* Of an offset and a count. */
static bool field_fits(const struct step *s, const struct lane field[static 2])
{
    if (field[0].bits + field[1].bits <= s->call->result.width)
        return true;
    problem(s->item, s->op, KIND_BAD_ARGUMENT,
            "%s's field of %" PRIu64 " bits at %" PRIu64 " does not fit %u bits", s->call->name,
            field[1].bits, field[0].bits, s->call->result.width);
    return false;
}

static uint64_t inserted(uint64_t base, uint64_t insert, const struct lane field[static 2])
{
    if (field[1].bits == 0)
        return base;
    const uint64_t mask = width_mask((uint32_t)field[1].bits) << field[0].bits;
    return (base & ~mask) | (insert << field[0].bits & mask);
}

static struct lane bitfield_insert(const struct step *s, const struct lane *x)
{
    const uint32_t width = s->call->result.width;
    if (!field_fits(s, &x[2]))
        return undefined(s);
    return with_open(s, x, inserted(x[0].bits, x[1].bits, &x[2]),
                     lane_is_exact(&x[2]) && lane_is_exact(&x[3])
                         ? inserted(open_bits(&x[0], width), open_bits(&x[1], width), &x[2])
                         : UINT64_MAX);
}

static uint64_t extracted(uint64_t base, const struct lane field[static 2], bool is_signed)
{
    const uint32_t count = (uint32_t)field[1].bits;
    return count == 0  ? 0
           : is_signed ? (uint64_t)sign_extend(base >> field[0].bits, count)
                       : base >> field[0].bits & width_mask(count);
}

/* The variant says that the field has a sign. */
static struct lane bitfield_extract(const struct step *s, const struct lane *x)
{
    if (!field_fits(s, &x[1]))
        return undefined(s);
    return with_open(s, x, extracted(x->bits, &x[1], s->call->variant),
                     lane_is_exact(&x[1]) && lane_is_exact(&x[2])
                         ? extracted(open_bits(x, s->call->result.width), &x[1], s->call->variant)
                         : UINT64_MAX);
}

static const struct builtin rows[] = {
    { "clz", .lane = clz },
    { "ctz", .lane = ctz },
    { "popcount", .lane = popcount },
    { "rotate", .lane = shift_pair },
    { "bit_reverse", .lane = reverse },
    { "bitfield_insert", .lane = bitfield_insert },
    { "bitfield_extract_signed", .lane = bitfield_extract, .variant = true },
    { "bitfield_extract_unsigned", .lane = bitfield_extract },
    { "__builtin_bswap", .lane = reverse, .variant = true },
    { "__builtin_rotateleft", .lane = shift_pair },
    { "__builtin_rotateright", .lane = shift_pair, .variant = true },
};

BUILTIN_FAMILY(builtins_bits, rows);
