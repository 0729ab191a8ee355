#include "fuzz/rewrites/launches.h"

#include "case/source.h"
#include "fuzz/rewrites/terms.h"

enum { GROUP_MAX = 256, SPREAD_BYTES_MAX = 4096, REFILLED_MAX = 4096 };

static uint64_t pick_divisor(const struct draft *d, uint64_t whole, uint64_t most)
{
    uint64_t picked = 1;
    uint32_t seen = 0;
    for (uint64_t size = 1; size <= MIN(whole, most); size++)
        if (whole % size == 0 && draft_roll(d, ++seen) == 0)
            picked = size;
    return picked;
}

struct kernel_case *launch_regroup(struct draft *d)
{
    if (!d->s.c->n_launches || source_find_word(d->s.c->source, "reqd_work_group_size"))
        return NULL;
    AUTO_CASE *c = case_copy(d->s.c);
    struct launch *l = c->launches;
    const struct device_limits *limits = &d->request->driver->capabilities.limits;
    uint64_t room = MIN(limits->group_size, GROUP_MAX);
    bool differs = !l->has_local;
    for (uint32_t i = 0; i < l->dimensions; i++) {
        const uint64_t size = pick_divisor(d, l->global[i], MIN(room, limits->item_sizes[i]));
        differs |= size != l->local[i];
        l->local[i] = size;
        room /= size;
    }
    l->has_local = true;
    return differs && launch_items(l) > 1 ? MOVE(c) : NULL;
}

/* One component in `sparseness`, from `first` on. */
static void refill(const struct draft *d, struct arg *a, size_t first, uint32_t sparseness)
{
    a->random = false;
    for (size_t i = first; i < MIN(data_components(&a->in), first + REFILLED_MAX); i++)
        if (draft_roll(d, sparseness) == 0)
            term_edge_value(d->dice, a->in.type.scalar, a->in.bytes + data_offset(&a->in, i));
}

struct kernel_case *launch_refill(struct draft *d)
{
    const struct launch *l = d->s.c->launches;
    if (!d->s.c->n_launches || !l->n_args)
        return NULL;
    const uint32_t at = draft_roll(d, (uint32_t)l->n_args);
    if (!l->args[at].in.bytes)
        return NULL;
    struct kernel_case *c = case_copy(d->s.c);
    refill(d, &c->launches->args[at], 0, l->args[at].kind == ARG_VALUE ? 1 : 1 + draft_roll(d, 4));
    return c;
}

static void repeat_buffer(const struct draft *d, struct arg *a, uint64_t times, bool varies)
{
    const size_t size = a->size, components = data_components(&a->in);
    a->in.bytes = xrealloc(a->in.bytes, size * times);
    for (uint64_t i = 1; i < times; i++)
        memcpy(a->in.bytes + i * size, a->in.bytes, size);
    arg_resize(a, size * times);
    a->random = false;
    if (varies)
        refill(d, a, components, 2);
}

static bool can_repeat(const struct launch *l, const struct arg *a, const struct node *parameter)
{
    return a && a->kind == ARG_BUFFER && a->in.bytes && a->size <= SPREAD_BYTES_MAX &&
           !launch_has_alias_of(l, a) && parameter->type->kind == TYPE_POINTER &&
           parameter->type->element->size > 0 && a->size % parameter->type->element->size == 0;
}

/* The ids that the kernel asked for were those of its only work-item. */
static void keep_ids(const struct draft *d, struct edit *e)
{
    FOR_NODES (n, d->s.tree)
        if (n->kind == NODE_CALL && !n->in_macro &&
            str_has_word("get_global_id get_group_id", n->name))
            edit_splice(e, n->at, n->at, "get_global_offset");
}

struct kernel_case *launch_spread(struct draft *d, const struct launch *shape)
{
    static const uint64_t sizes[][2] = { { 2, 2 },   { 4, 4 },   { 7, 7 },   { 16, 8 },
                                         { 16, 16 }, { 19, 19 }, { 32, 32 }, { 64, 16 } };
    const uint64_t *size = sizes[draft_roll(d, ARRAY_SIZE(sizes))];
    const struct launch any = {
        .dimensions = 1, .global = { size[0] }, .local = { size[1] }, .has_local = true
    };
    const struct node *kernel = draft_kernel(d);
    const struct launch *old = d->s.c->launches;
    shape = shape ? shape : &any;
    if (!kernel || launch_items(old) != 1 || shape->dimensions != 1 || shape->has_offset)
        return NULL;
    /* Work-items with values of their own would not all reach a barrier. */
    const bool varies = draft_roll(d, 4) < (term_synchronises(d->s.tree->nodes) ? 1 : 3);
    AUTO_BUF start = { 0 };
    FOR_CHILDREN (p, kernel) {
        const struct arg *a = p->kind == NODE_PARAMETER ? launch_arg(old, node_position(p)) : NULL;
        if (can_repeat(old, a, p))
            buf_addf(&start, "%s += get_global_id(0) * %zu;", p->name,
                     a->size / (size_t)p->type->element->size);
        else if (a && varies && p->type->kind == TYPE_NUMBER && !p->type->is_const)
            buf_addf(&start, "%s += (%s)(get_global_id(0) %% %u);", p->name,
                     scalar_name(p->type->number.scalar), 2 + draft_roll(d, 4));
    }
    struct edit *e = draft_edit(d);
    edit_splice(e, kernel->body->first, kernel->body->first, "{ %s", buf_text(&start));
    keep_ids(d, e);
    struct kernel_case *c = draft_apply(d, e);
    struct launch *l = c->launches;
    FOR_CHILDREN (p, kernel)
        if (p->kind == NODE_PARAMETER && can_repeat(old, launch_arg(old, node_position(p)), p))
            repeat_buffer(d, launch_arg(l, node_position(p)), shape->global[0], varies);
    l->dimensions = 1;
    l->global[0] = shape->global[0];
    l->local[0] = shape->local[0];
    l->has_local = shape->has_local;
    l->has_offset = false;
    memset(l->offset, 0, sizeof l->offset);
    return c;
}

static void convert_scalar(enum scalar from, const uint8_t *in, enum scalar to, uint8_t *out)
{
    if (scalar_is_float(to))
        scalar_set_real(
            to, scalar_is_float(from) ? scalar_real(from, in) : (double)scalar_integer(from, in),
            out);
    else
        scalar_set_bits(
            to, scalar_is_float(from) ? scalar_bits(from, in) : (uint64_t)scalar_integer(from, in),
            out);
}

void arg_retype(struct arg *a, struct value_type from, struct value_type to)
{
    const struct data old = { from, a->size / value_type_size(from), a->in.bytes };
    if (old.count == 0 || (a->kind != ARG_LOCAL && !old.bytes))
        return;
    a->in = (struct data){ to, old.count, NULL };
    a->size = data_size(&a->in);
    a->random = false;
    free(MOVE(a->padding));
    if (a->output != OUTPUT_NONE)
        a->out = a->in;
    if (!old.bytes)
        return;
    a->in.bytes = xcalloc(a->size, 1);
    for (size_t i = 0; i < data_components(&a->in); i++)
        convert_scalar(from.scalar,
                       old.bytes +
                           data_offset(&old, i / to.width * from.width + i % to.width % from.width),
                       to.scalar, a->in.bytes + data_offset(&a->in, i));
    free(old.bytes);
}
