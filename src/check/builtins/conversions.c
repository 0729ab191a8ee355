/* convert_T, with _sat and the rounding modes. */
#include "check/builtins/conversions.h"

#include "base/str.h"
#include "check/builtins/list.h"
#include "check/engine/convert.h"
#include "check/engine/integer.h"

/* A variant is an enum rounding and these. */
enum { ROUNDING = 3, SATURATES = 1 << 2, FROM_SIGNED = 1 << 3, TO_SIGNED = 1 << 4 };

enum rounding rounding_in_name(const char *name, enum rounding otherwise)
{
    return strstr(name, "_rte")   ? ROUND_NEAREST
           : strstr(name, "_rtz") ? ROUND_ZERO
           : strstr(name, "_rtp") ? ROUND_UP
           : strstr(name, "_rtn") ? ROUND_DOWN
                                  : otherwise;
}

static bool read_name(struct call *call)
{
    if (call->n_args != 1 || call->args[0].lanes != call->result.lanes)
        return false;
    call->variant =
        rounding_in_name(call->name, call->result.is_real ? ROUND_NEAREST : ROUND_ZERO) |
        (strstr(call->name, "_sat") ? SATURATES : 0) |
        (scalar_is_signed(call->args[0].scalar) ? FROM_SIGNED : 0) |
        (str_starts(call->name, "convert_u") ? 0 : TO_SIGNED);
    return true;
}

static struct lane between_integers(const struct step *s, const struct lane *x)
{
    const uint32_t from = s->call->args[0].width, to = s->call->result.width, v = s->call->variant;
    const int128 value = v & FROM_SIGNED ? (int128)sign_extend(x->bits, from) : x->bits;
    if (!(v & SATURATES))
        return x->tag ? integer_resize(x, from, to, v & FROM_SIGNED)
                      : lane_exact((uint64_t)value & width_mask(to));
    if (lane_is_unset(x))
        return (struct lane){ .tag = tag_make(UNSET, lane_cause(x)) };
    const int128 max = width_mask(to) >> (v & TO_SIGNED ? 1 : 0),
                 min = v & TO_SIGNED ? -max - 1 : 0;
    const uint64_t bits = (uint64_t)MIN(MAX(value, min), max) & width_mask(to);
    if (!x->tag)
        return lane_exact(bits);
    const struct interval r = lane_interval(x, from, v & FROM_SIGNED);
    return lane_within(bits, to,
                       (struct interval){ MIN(MAX(r.lo, min), max), MIN(MAX(r.hi, min), max) },
                       lane_cause(x));
}

static struct lane convert(const struct step *s, const struct lane *x)
{
    const struct operand *from = &s->call->args[0], *to = &s->call->result;
    if (!from->is_real && !to->is_real)
        return between_integers(s, x);
    const uint32_t v = s->call->variant;
    const struct conversion c = { .from = from->width,
                                  .to = to->width,
                                  .is_signed = v & (to->is_real ? FROM_SIGNED : TO_SIGNED),
                                  .saturates = v & SATURATES,
                                  .rounding = v & ROUNDING,
                                  .lane = s->lane,
                                  .lanes = to->lanes };
    return !to->is_real    ? convert_to_integer(s->item, s->op, &c, x)
           : from->is_real ? convert_real(s->item, s->op, &c, x)
                           : convert_to_real(s->item, s->op, &c, x);
}

#define TO(type)                                                                                \
    {                                                                                           \
        "convert_" type "*", .lane = convert, .flags = BUILTIN_TAKES_UNSET, .accept = read_name \
    }

static const struct builtin rows[] = {
    TO("char"), TO("uchar"), TO("short"), TO("ushort"), TO("int"),    TO("uint"),
    TO("long"), TO("ulong"), TO("half"),  TO("float"),  TO("double"),
};

BUILTIN_FAMILY(builtins_conversions, rows);
