/* Cuts large buffers to the bytes that the launch uses, and crops images. */
#include <inttypes.h>
#include <math.h>

#include "reduce/passes/list.h"

static double worth(size_t from, size_t to)
{
    return log2((double)from / (double)to) / 2 + (double)(from - to) / 256;
}

static void keep_bytes(struct kernel_case *c, const struct edit *e)
{
    struct arg *arg = launch_arg(&c->launches[0], (uint32_t)e->numbers[0]);
    memmove(arg->in.bytes, arg->in.bytes + e->numbers[1], e->numbers[2] - e->numbers[1]);
    arg_resize(arg, e->numbers[2] - e->numbers[1]);
}

static struct edit *offer(struct edits *out, const struct arg *arg, size_t start, size_t end)
{
    struct edit *e = edit_new(out, NO_TOKEN, ((start << 28) + end) << 8 | arg->index);
    e->change = keep_bytes;
    e->numbers[0] = arg->index;
    e->numbers[1] = start;
    e->numbers[2] = end;
    e->touches = TOUCHES_ARGUMENT(arg->index);
    e->bonus = worth(arg->size, end - start);
    return e;
}

/* The `i` of p[i] or p + i; NULL if the pointer is used in another way. */
static const struct node *distance_from(const struct node *use)
{
    const struct node *operand, *user = node_user(use, &operand);
    const bool adds = user->kind == NODE_BINARY && str_eq(user->op, "+");
    return (adds || user->kind == NODE_INDEX) && user->child == operand && !user->in_macro
               ? operand->next
               : NULL;
}

/* Every index into it becomes smaller by as much as is cut off. */
static void propose_rebase(const struct analysis *s, struct edits *out, const struct arg *arg,
                           const struct node *parameter, size_t unit, size_t start, size_t end)
{
    const uint64_t size = parameter->type->element ? parameter->type->element->size : 0;
    if (size == 0)
        return;
    start -= start % (size % unit == 0 ? size : unit % size == 0 ? unit : size * unit);
    FOR_USES (use, s, parameter)
        start = distance_from(use) ? start : 0;
    if (start == 0)
        return;
    struct edit *e = offer(out, arg, start, end);
    FOR_USES (use, s, parameter) {
        const struct node *i = distance_from(use);
        AUTO_FREE char *text = node_text(s->tree, i);
        edit_splice(e, i->first, i->last, "((%s) - %" PRIu64 ")", text, start / size);
    }
}

static void propose_cuts(const struct analysis *s, struct edits *out, const struct arg *arg,
                         const struct engine_footprint *f)
{
    const size_t unit = arg_unit(arg), end = MAX((f->end + unit - 1) / unit, 1) * unit;
    if (end > arg->size)
        return;
    if (end < arg->size)
        offer(out, arg, 0, end);
    const struct node *kernel = s->tree ? tree_function(s->tree, s->c->launches[0].kernel) : NULL;
    if (!kernel)
        return;
    FOR_CHILDREN (p, kernel)
        if (p->kind == NODE_PARAMETER && node_position(p) == arg->index)
            propose_rebase(s, out, arg, p, unit, f->start, end);
}

static void crop(struct kernel_case *c, const struct edit *e)
{
    struct arg *arg = launch_arg(&c->launches[0], (uint32_t)e->numbers[0]);
    const size_t row = arg->size / arg->image.height, kept = row / arg->image.width * e->numbers[1];
    for (size_t y = 1; y < e->numbers[2]; y++)
        memmove(arg->in.bytes + y * kept, arg->in.bytes + y * row, kept);
    arg->image.width = (uint32_t)e->numbers[1];
    arg->image.height = (uint32_t)e->numbers[2];
    arg_resize(arg, kept * e->numbers[2]);
}

static void propose_crops(struct edits *out, const struct arg *arg)
{
    const uint64_t w = arg->image.width, h = arg->image.height;
    const uint64_t sizes[][2] = {
        { 1, 1 }, { MIN(w, 16), MIN(h, 16) }, { w, 1 }, { (w + 1) / 2, h }, { w, (h + 1) / 2 }
    };
    for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
        const size_t size = arg->size / (w * h) * sizes[i][0] * sizes[i][1];
        if (size == 0 || size >= arg->size || size % arg_unit(arg))
            continue;
        struct edit *e = offer(out, arg, 0, size);
        e->change = crop;
        memcpy(e->numbers + 1, sizes[i], sizeof sizes[i]);
        e->risk = 10;
    }
}

static void propose(const struct analysis *s, struct edits *out)
{
    if (s->c->n_launches != 1)
        return;
    const struct launch *l = &s->c->launches[0];
    for (const struct arg *arg = l->args; arg && arg < l->args + l->n_args; arg++) {
        if (data_size(&arg->in) != arg->size || !arg->in.bytes || launch_has_alias_of(l, arg))
            continue;
        if (arg->kind == ARG_IMAGE)
            propose_crops(out, arg);
        for (size_t i = 0; s->launch && i < s->launch->n_footprints; i++)
            if (s->launch->footprints[i].index == arg->index)
                propose_cuts(s, out, arg, &s->launch->footprints[i]);
    }
}

const struct pass pass_footprints = { "footprints", propose, .hazard = 0.05 };
