/* select, bitselect and the shuffles. What they leave out has no bearing on the result. */
#include "check/builtins/list.h"
#include "check/engine/integer.h"
#include "check/engine/join.h"
#include "check/engine/real.h"

static struct slot_type result_type(const struct step *s)
{
    return (struct slot_type){ s->call->result.width, s->call->result.is_real };
}

static struct lane select_lane(const struct step *s, const struct lane *x)
{
    const uint32_t width = s->call->args[2].width;
    const bool by_top = s->call->result.lanes > 1;
    if (LIKELY(!x[2].tag))
        return x[by_top ? x[2].bits >> (width - 1) : x[2].bits != 0];
    const struct lane zero = lane_exact(0);
    const struct lane condition =
        integer_compare(width, true, &x[2], &zero, by_top ? IS_LESS : IS_LESS | IS_GREATER);
    return lane_choose(&condition, &x[1], &x[0], result_type(s));
}

static struct lane bitselect(const struct step *s, const struct lane *x)
{
    const uint32_t width = s->call->result.width;
    const uint64_t mask = x[2].bits, bits = (x[0].bits & ~mask) | (x[1].bits & mask);
    if (LIKELY(!(x[0].tag | x[1].tag | x[2].tag)))
        return lane_exact(bits);
    /* A comparison's result takes one whole, which keeps its range. */
    const struct interval c = lane_interval(&x[2], width, true);
    if (c.lo >= -1 && c.hi <= 0 && !lane_is_unset(&x[2]))
        return lane_is_exact(&x[2])
                   ? x[mask != 0]
                   : lane_join(&x[mask != 0], &x[mask == 0], result_type(s), lane_cause(&x[2]));
    const uint64_t a = lane_known(&x[0], width), b = lane_known(&x[1], width);
    const uint64_t sure = lane_known(&x[2], width), alike = a & b & ~(x[0].bits ^ x[1].bits);
    const uint64_t open[] = { ~a & ~(sure & mask), ~b & ~(sure & ~mask), ~sure & ~alike };
    const struct lane *worst = NULL;
    for (size_t i = 0; i < ARRAY_SIZE(open); i++)
        if (open[i] & width_mask(width) && (!worst || lane_is_unset(&x[i])))
            worst = &x[i];
    if (!worst)
        return lane_exact(bits);
    struct lane l = lane_partly(bits, width, ~(open[0] | open[1] | open[2]), lane_cause(worst));
    if (lane_is_unset(worst))
        l.tag = tag_make(UNSET, lane_cause(worst));
    return l;
}

/* The lanes of the second vector follow those of the first. */
static const struct lane *source_lane(const struct step *s, uint64_t index)
{
    const uint32_t lanes = s->call->args[0].lanes;
    return index < lanes ? step_arg(s, 0) + index : step_arg(s, 1) + (index - lanes);
}

static struct lane shuffle_unsure(const struct step *s, const struct lane *mask, uint64_t last)
{
    const uint32_t width = s->call->result.width;
    const struct lane low = lane_exact(last);
    const struct lane index =
        integer_unsure(INTEGER_AND, width, false, mask, &low, mask->bits & last);
    if (lane_is_unset(&index))
        return (struct lane){ .tag = tag_make(UNSET, lane_cause(&index)) };
    const struct interval within = lane_interval(&index, width, false);
    struct lane l = *source_lane(s, index.bits);
    for (uint64_t i = (uint64_t)within.lo; i <= MIN((uint64_t)within.hi, last); i++)
        l = lane_join(&l, source_lane(s, i), result_type(s), lane_cause(&index));
    return l;
}

static bool shuffle(const struct step *s)
{
    const size_t sources = s->call->n_args - 1;
    const uint64_t last = sources * s->call->args[0].lanes - 1;
    const struct lane *mask = step_arg(s, sources);
    for (uint32_t i = 0; i < s->call->result.lanes; i++)
        step_result(s)[i] = UNLIKELY(mask[i].tag) ? shuffle_unsure(s, &mask[i], last)
                                                  : *source_lane(s, mask[i].bits & last);
    return true;
}

static const struct builtin rows[] = {
    { "select", .lane = select_lane, .flags = BUILTIN_TAKES_UNSET },
    { "bitselect", .lane = bitselect, .flags = BUILTIN_TAKES_UNSET },
    { "shuffle", .whole = shuffle },
    { "shuffle2", .whole = shuffle },
};

BUILTIN_FAMILY(builtins_choices, rows);
