/* Cuts large buffers to the bytes that the launch uses, and crops images. */
#include <inttypes.h>

#include "reduce/passes/list.h"

#define WINDOW_MARGIN 8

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
    e->bonus = worth_of_bytes(arg->size, end - start);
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

static void crop_to(struct arg *arg, const uint64_t from[static 2], uint64_t width, uint64_t height)
{
    const size_t row = arg->size / arg->image.height, pixel = row / arg->image.width;
    for (size_t y = 0; y < height; y++)
        memmove(arg->in.bytes + y * width * pixel,
                arg->in.bytes + (from[1] + y) * row + from[0] * pixel, width * pixel);
    arg->image.width = (uint32_t)width;
    arg->image.height = (uint32_t)height;
    arg_resize(arg, width * pixel * height);
}

static void crop(struct kernel_case *c, const struct edit *e)
{
    crop_to(launch_arg(&c->launches[0], (uint32_t)e->numbers[0]), (const uint64_t[]){ 0, 0 },
            e->numbers[1], e->numbers[2]);
}

static bool is_whole(const struct launch *l, const struct arg *arg)
{
    return data_size(&arg->in) == arg->size && arg->in.bytes && !launch_has_alias_of(l, arg);
}

/* What is left of it in a window, which the numbers give as x, y, width and height. 0 if it stays.
 */
static size_t size_in_window(const struct launch *l, const struct arg *arg, const uint64_t *window,
                             uint64_t ret[static 2])
{
    if (arg->kind != ARG_IMAGE || !is_whole(l, arg) || arg->image.width <= window[0] ||
        arg->image.height <= window[1])
        return 0;
    ret[0] = MIN(arg->image.width - window[0], window[2]);
    ret[1] = MIN(arg->image.height - window[1], window[3]);
    const size_t size = arg->size / arg->image.width / arg->image.height * ret[0] * ret[1];
    return size % arg_unit(arg) == 0 ? size : 0;
}

static void keep_window(struct kernel_case *c, const struct edit *e)
{
    struct launch *l = &c->launches[0];
    for (struct arg *arg = l->args; arg && arg < l->args + l->n_args; arg++) {
        uint64_t size[2];
        if (size_in_window(l, arg, e->numbers, size) > 0)
            crop_to(arg, e->numbers, size[0], size[1]);
    }
    l->offset[0] -= e->numbers[0];
    l->offset[1] -= e->numbers[1];
}

/* A work-item mostly stays near its own pixel, so the images move with the launch. */
static void propose_window(struct edits *out, const struct launch *l)
{
    uint64_t window[4], size[2];
    for (size_t d = 0; d < 2; d++) {
        const uint64_t offset = l->has_offset ? l->offset[d] : 0;
        window[d] = offset - MIN(offset, WINDOW_MARGIN);
        window[2 + d] = offset - window[d] + l->global[d] + WINDOW_MARGIN;
    }
    double bonus = 0;
    uint64_t touches = TOUCHES_GEOMETRY;
    for (const struct arg *arg = l->args; arg && arg < l->args + l->n_args; arg++) {
        const size_t left = size_in_window(l, arg, window, size);
        bonus += left > 0 ? worth_of_bytes(arg->size, left) : 0;
        touches |= left > 0 ? TOUCHES_ARGUMENT(arg->index) : 0;
    }
    if (bonus == 0)
        return;
    struct edit *e = edit_new(out, NO_TOKEN, (window[2] << 28 | window[3]) << 8 | 0xff);
    e->change = keep_window;
    memcpy(e->numbers, window, sizeof window);
    e->touches = touches;
    e->bonus = bonus;
}

static void offer_crop(struct edits *out, const struct arg *arg, uint64_t width, uint64_t height,
                       double risk)
{
    const size_t size = arg->size / arg->image.width / arg->image.height * width * height;
    if (size == 0 || size >= arg->size || size % arg_unit(arg))
        return;
    struct edit *e = offer(out, arg, width, size + width);
    e->change = crop;
    e->numbers[1] = width;
    e->numbers[2] = height;
    e->risk = risk;
}

/* A read outside an image is valid, so it may be smaller than what is used of it. */
static void propose_crops(struct edits *out, const struct arg *arg,
                          const struct engine_footprint *used)
{
    const uint64_t w = arg->image.width, h = arg->image.height;
    const uint64_t row = arg->size / h, last = used ? MAX(used->end, 1) - 1 : arg->size - 1;
    const uint64_t used_w = last % row / (row / w) + 1, used_h = last / row + 1;
    offer_crop(out, arg, used_w, used_h, 1);
    const uint64_t sizes[][2] = { { 1, 1 },
                                  { MIN(used_w, 16), MIN(used_h, 16) },
                                  { used_w, 1 },
                                  { (used_w + 1) / 2, used_h },
                                  { used_w, (used_h + 1) / 2 } };
    for (size_t i = 0; i < ARRAY_SIZE(sizes); i++)
        if (sizes[i][0] < used_w || sizes[i][1] < used_h)
            offer_crop(out, arg, sizes[i][0], sizes[i][1], 10);
}

static void propose(const struct analysis *s, struct edits *out)
{
    if (s->c->n_launches != 1)
        return;
    const struct launch *l = &s->c->launches[0];
    propose_window(out, l);
    for (const struct arg *arg = l->args; arg && arg < l->args + l->n_args; arg++) {
        if (!is_whole(l, arg))
            continue;
        const struct engine_footprint *used = analysis_footprint(s, arg->index);
        if (arg->kind == ARG_IMAGE)
            propose_crops(out, arg, used);
        else if (used)
            propose_cuts(s, out, arg, used);
    }
}

const struct pass pass_footprints = { "footprints", propose, .hazard = 0.05 };
