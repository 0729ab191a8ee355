/* Shortens buffers, and makes their contents and the scalar arguments plain. */
#include <math.h>

#include "reduce/passes/list.h"

static void set_length(struct kernel_case *c, const struct edit *e)
{
    arg_resize(launch_arg(&c->launches[0], (uint32_t)e->numbers[0]), e->numbers[1]);
}

static void set_zero(struct kernel_case *c, const struct edit *e)
{
    struct arg *arg = launch_arg(&c->launches[0], (uint32_t)e->numbers[0]);
    memset(arg->in.bytes + e->numbers[1], 0, e->numbers[2]);
}

static struct edit *offer(struct edits *out, const struct arg *arg, uint64_t variant)
{
    struct edit *e = edit_new(out, NO_TOKEN, variant << 16 | arg->index << 8 | arg->in.type.scalar);
    e->numbers[0] = arg->index;
    e->touches = TOUCHES_ARGUMENT(arg->index);
    return e;
}

/* The checker refuses a length that is too short, and that costs no build on the driver. */
static void propose_lengths(const struct analysis *s, struct edits *out, const struct arg *arg)
{
    const size_t unit = arg_unit(arg);
    const size_t count = arg->size / unit, items = launch_items(&s->c->launches[0]);
    const struct engine_footprint *used = analysis_footprint(s, arg->index);
    const size_t lengths[] = { 1, items, count / 16, count / 2, count - count / 4 };
    for (size_t i = 0; i < ARRAY_SIZE(lengths); i++) {
        if (lengths[i] == 0 || lengths[i] >= count || (used && lengths[i] * unit < used->end))
            continue;
        struct edit *e = offer(out, arg, lengths[i] << 1);
        e->change = set_length;
        e->numbers[1] = lengths[i] * unit;
        e->bonus = worth_of_bytes(count * unit, lengths[i] * unit);
        e->risk = lengths[i] < items ? 8 : 1;
    }
}

static void propose_zero(struct edits *out, const struct arg *arg, size_t first, size_t end)
{
    const size_t unit = value_type_size(arg->in.type), from = first * unit;
    size_t set = 0;
    for (size_t i = from; i < end * unit; i++)
        set += arg->in.bytes[i] != 0;
    struct edit *e = offer(out, arg, (first << 24 | end) << 1 | 1);
    e->change = set_zero;
    e->numbers[1] = from;
    e->numbers[2] = (end - first) * unit;
    e->bonus = log2(1.0 + (double)set) / 8;
    e->risk = 2;
}

static void propose(const struct analysis *s, struct edits *out)
{
    if (s->c->n_launches != 1)
        return;
    const struct launch *l = &s->c->launches[0];
    for (const struct arg *arg = l->args; arg && arg < l->args + l->n_args; arg++) {
        if (!arg->in.bytes || launch_has_alias_of(l, arg))
            continue;
        if (arg->kind == ARG_BUFFER)
            propose_lengths(s, out, arg);
        propose_zero(out, arg, 0, arg->in.count);
        if (arg->in.count > 2 * launch_items(l) && arg->in.count > 16) {
            propose_zero(out, arg, 0, arg->in.count / 2);
            propose_zero(out, arg, arg->in.count / 2, arg->in.count);
        }
    }
}

const struct pass pass_buffers = { "buffers", propose, .hazard = 0.4 };
