/*
 * The integer functions that are arithmetic. Each rises or falls with each argument while the
 * others are held, so its least and greatest results lie at corners of the arguments' intervals.
 */
#include <inttypes.h>
#include <stdio.h>

#include "check/builtins/list.h"
#include "check/engine/cause.h"
#include "check/engine/findings.h"
#include "check/engine/integer.h"

enum formula {
    ABS,
    ABS_DIFF,
    MIN_OF,
    MAX_OF,
    ADD_SAT,
    SUB_SAT,
    HADD,
    RHADD,
    MUL_HI,
    MUL24,
    UPSAMPLE,
    CLAMP,
    MAD_HI,
    MAD_SAT,
    MAD24,
};

/* Of the arguments. */
struct integer_type {
    uint32_t width;
    bool is_signed;
};

struct number {
    char text[24];
};

HOT uint32_t arity(enum formula f)
{
    return f == ABS ? 1 : f < CLAMP ? 2 : 3;
}

HOT bool has_sign(enum formula f, struct integer_type t, uint32_t argument)
{
    return t.is_signed && !(f == UPSAMPLE && argument == 1);
}

HOT struct interval limits(struct integer_type t)
{
    const uint64_t max = width_mask(t.width) >> t.is_signed;
    return (struct interval){ t.is_signed ? -(int128)max - 1 : 0, max };
}

HOT int128 saturate(struct integer_type t, int128 x)
{
    return MIN(MAX(x, limits(t).lo), limits(t).hi);
}

/* The product of two ulongs needs all 128 bits. */
HOT int128 high_half(struct integer_type t, int128 x, int128 y)
{
    return t.is_signed ? x * y >> t.width
                       : (int128)((unsigned __int128)x * (unsigned __int128)y >> t.width);
}

/* Before it is cut to the width of the result. */
HOT int128 compute(enum formula f, struct integer_type t, int128 x, int128 y, int128 z)
{
    switch (f) {
    case ABS:
    case ABS_DIFF:
        return x < y ? y - x : x - y;
    case MIN_OF:
        return MIN(x, y);
    case MAX_OF:
        return MAX(x, y);
    case CLAMP:
        return MIN(MAX(x, y), z);
    case ADD_SAT:
        return saturate(t, x + y);
    case SUB_SAT:
        return saturate(t, x - y);
    case HADD:
    case RHADD:
        return (x + y + (f == RHADD)) >> 1;
    case MUL_HI:
    case MAD_HI:
        return high_half(t, x, y) + z;
    case MUL24:
    case MAD24:
        return x * y + z;
    case MAD_SAT:
        return !t.is_signed && high_half(t, x, y) ? limits(t).hi : saturate(t, x * y + z);
    default:
        return x * ((int128)1 << t.width) + y;
    }
}

HOT bool fits_24_bits(struct integer_type t, struct interval x)
{
    const struct interval most = limits((struct integer_type){ 24, t.is_signed });
    return x.lo >= most.lo && x.hi <= most.hi;
}

HOT bool is_defined(enum formula f, struct integer_type t, const struct interval x[static 3])
{
    return f == CLAMP                 ? x[1].hi <= x[2].lo
           : f == MUL24 || f == MAD24 ? fits_24_bits(t, x[0]) && fits_24_bits(t, x[1])
                                      : true;
}

static struct number number(int128 x)
{
    struct number n;
    snprintf(n.text, sizeof n.text, "%s%" PRIu64, x < 0 ? "-" : "", (uint64_t)(x < 0 ? -x : x));
    return n;
}

static struct lane refuse(const struct step *s, enum formula f, struct integer_type t,
                          const struct interval x[static 3], uint64_t bits)
{
    const struct label lane = lane_label(s->lane, s->call->result.lanes);
    if (f == CLAMP)
        problem(s->item, s->op, KIND_BAD_ARGUMENT,
                "clamp(%s, %s, %s)%s has its minimum above its maximum", number(x[0].lo).text,
                number(x[1].lo).text, number(x[2].lo).text, lane.text);
    else
        problem(s->item, s->op, KIND_BAD_ARGUMENT, "%s's factor %s%s does not fit 24 bits",
                s->call->name, number(x[fits_24_bits(t, x[0])].lo).text, lane.text);
    return lane_free(bits, BECAUSE(s->op, KIND_BAD_ARGUMENT, "is not defined for its arguments"));
}

static struct lane unsure(const struct step *s, enum formula f, struct integer_type t,
                          const struct lane *l, uint64_t bits)
{
    struct interval x[3] = { 0 };
    uint32_t cause = 0;
    for (uint32_t i = 0; i < arity(f); i++) {
        x[i] = lane_interval(&l[i], t.width, has_sign(f, t, i));
        cause = cause ? cause : lane_cause(&l[i]);
    }
    if (!is_defined(f, t, x))
        return lane_free(bits, cause);
    const int128 first = compute(f, t, x[0].lo, x[1].lo, x[2].lo);
    struct interval r = { first, first };
    for (uint32_t corner = 1; corner < 1u << arity(f); corner++) {
        const int128 v = compute(f, t, corner & 1 ? x[0].hi : x[0].lo,
                                 corner & 2 ? x[1].hi : x[1].lo, corner & 4 ? x[2].hi : x[2].lo);
        r = (struct interval){ MIN(r.lo, v), MAX(r.hi, v) };
    }
    /* A distance turns round at zero. */
    if (f <= ABS_DIFF && x[0].lo <= x[1].hi && x[1].lo <= x[0].hi)
        r.lo = 0;
    return lane_within(bits, s->call->result.width, r, cause);
}

HOT struct lane apply(const struct step *s, enum formula f, const struct lane *l)
{
    const struct integer_type t = { s->call->args[0].width, s->call->variant };
    struct interval x[3] = { 0 };
    uint32_t tags = 0;
    for (uint32_t i = 0; i < arity(f); i++) {
        x[i].lo = x[i].hi = has_sign(f, t, i) ? (int128)sign_extend(l[i].bits, t.width) : l[i].bits;
        tags |= l[i].tag;
    }
    const uint64_t bits =
        (uint64_t)compute(f, t, x[0].lo, x[1].lo, x[2].lo) & width_mask(s->call->result.width);
    if (UNLIKELY(!is_defined(f, t, x)))
        return refuse(s, f, t, (const struct interval[]){ x[0], x[1], x[2] }, bits);
    return UNLIKELY(tags) ? unsure(s, f, t, l, bits) : lane_exact(bits);
}

#define FUNCTION(name, f)                                               \
    static struct lane name(const struct step *s, const struct lane *x) \
    {                                                                   \
        return apply(s, f, x);                                          \
    }

FUNCTION(absolute, ABS)
FUNCTION(abs_diff, ABS_DIFF)
FUNCTION(min, MIN_OF)
FUNCTION(max, MAX_OF)
FUNCTION(clamp, CLAMP)
FUNCTION(add_sat, ADD_SAT)
FUNCTION(sub_sat, SUB_SAT)
FUNCTION(hadd, HADD)
FUNCTION(rhadd, RHADD)
FUNCTION(mul_hi, MUL_HI)
FUNCTION(mad_hi, MAD_HI)
FUNCTION(mad_sat, MAD_SAT)
FUNCTION(mul24, MUL24)
FUNCTION(mad24, MAD24)
FUNCTION(upsample, UPSAMPLE)

/* The variant says whether the first argument has a sign. */
static bool note_sign(struct call *call)
{
    call->variant = call->n_args > 0 && scalar_is_signed(call->args[0].scalar);
    return call->n_args > 0;
}

/* A dot product's variant has a bit for each of its two factors that has a sign. */
static bool note_signs(struct call *call)
{
    const char *packed = strstr(call->name, "packed_");
    if (call->n_args < 2 || (!packed && (call->args[0].lanes != 4 || call->args[0].width != 8)))
        return false;
    for (uint32_t i = 0; i < 2; i++)
        call->variant |= (uint32_t)(packed ? packed[strlen("packed_") + i] == 's'
                                           : scalar_is_signed(call->args[i].scalar))
                         << i;
    return true;
}

static struct lane dot_factor(const struct step *s, uint32_t argument, uint32_t i)
{
    const struct lane *l = step_arg(s, argument), shift = lane_exact(8 * i);
    struct lane byte;
    if (s->call->args[argument].lanes == 1) {
        byte = integer_unsure(INTEGER_SHIFT_RIGHT, 32, false, l, &shift, l->bits >> shift.bits);
        byte = integer_resize(&byte, 32, 8, false);
    } else {
        byte = l[i];
    }
    return integer_resize(&byte, 8, 32, s->call->variant >> argument & 1);
}

static bool dot(const struct step *s)
{
    struct lane sum = lane_exact(0);
    for (uint32_t i = 0; i < 4; i++) {
        const struct lane x = dot_factor(s, 0, i), y = dot_factor(s, 1, i);
        const struct lane product =
            integer_unsure(INTEGER_MULTIPLY, 32, true, &x, &y, (uint32_t)(x.bits * y.bits));
        sum = integer_unsure(INTEGER_ADD, 32, true, &sum, &product,
                             (uint32_t)(sum.bits + product.bits));
    }
    if (s->call->n_args > 2 && !lane_is_unset(&sum)) {
        const struct integer_type t = { 32, s->call->variant != 0 };
        const struct lane terms[3] = { sum, *step_arg(s, 2) };
        const int128 total = t.is_signed
                                 ? sign_extend(sum.bits, 32) + sign_extend(terms[1].bits, 32)
                                 : (int64_t)(sum.bits + terms[1].bits);
        sum = lane_is_unset(&terms[1])
                  ? (struct lane){ .tag = tag_make(UNSET, lane_cause(&terms[1])) }
                  : unsure(s, ADD_SAT, t, terms, (uint32_t)saturate(t, total));
    }
    *step_result(s) = sum;
    return true;
}

#define ROW(name, function)                                                    \
    {                                                                          \
        name, .lane = function, .flags = BUILTIN_INTEGERS, .accept = note_sign \
    }
#define DOT(name)                                                           \
    {                                                                       \
        name, .whole = dot, .flags = BUILTIN_INTEGERS, .accept = note_signs \
    }

static const struct builtin rows[] = {
    ROW("abs", absolute),
    ROW("abs_diff", abs_diff),
    ROW("min", min),
    ROW("max", max),
    ROW("clamp", clamp),
    ROW("add_sat", add_sat),
    ROW("sub_sat", sub_sat),
    ROW("hadd", hadd),
    ROW("rhadd", rhadd),
    ROW("mul_hi", mul_hi),
    ROW("mad_hi", mad_hi),
    ROW("mad_sat", mad_sat),
    ROW("mul24", mul24),
    ROW("mad24", mad24),
    ROW("upsample", upsample),
    DOT("dot"),
    DOT("dot_acc_sat"),
    DOT("dot_4x8packed_[su][su]_*int"),
    DOT("dot_acc_sat_4x8packed_[su][su]_*int"),
};

BUILTIN_FAMILY(builtins_integers, rows);
