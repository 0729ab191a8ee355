/* Barriers, and the copies that a work-group makes together. */
#include "check/builtins/list.h"
#include "check/engine/blocks.h"
#include "check/engine/cell.h"
#include "check/engine/findings.h"
#include "check/engine/memory.h"
#include "check/engine/pointers.h"
#include "check/engine/shadow.h"
#include "check/engine/sync.h"

#define KIND_DIVERGENCE "barrier-divergence"

static void fence(const struct party *p, uint64_t flags)
{
    struct group *g = p->items[0]->group;
    g->time++;
    for (uint32_t local = 0; local < 2; local++) {
        if (!(flags & (local ? FENCE_LOCAL : FENCE_GLOBAL | FENCE_IMAGE)))
            continue;
        if (!(p->call->builtin->flags & BUILTIN_SUB_GROUP))
            g->fenced[local] = g->time;
        else
            for (uint32_t i = 0; i < p->count; i++)
                p->items[i]->sub_group_fenced[local] = g->time;
    }
    uint64_t unfenced = 0;
    for (uint32_t i = 0; i < p->count && !(flags & FENCE_IMAGE); i++)
        unfenced |= p->items[i]->unfenced_pixels;
    for (uint32_t i = 0; i < p->count; i++)
        p->items[i]->unfenced_pixels = unfenced;
    sync_barrier(p->items, p->count);
}

static bool barrier(const struct party *p)
{
    call_needs_group_size(p->op, p->items[0]);
    if (!party_agrees(p, 0, KIND_DIVERGENCE))
        return false;
    fence(p, slot(p->items[0], p->call->args[0].slot)->bits);
    return true;
}

static bool all_are_sure(const struct party *p)
{
    const struct step s = party_step(p, 0);
    for (size_t i = 0; i < p->call->n_args; i++) {
        if (!party_agrees(p, i, KIND_DIVERGENCE))
            return false;
        if (lane_cause(step_arg(&s, i)))
            run_lose(item_run(s.item), lane_cause(step_arg(&s, i)));
    }
    return true;
}

/* Until the wait, local memory holds neither the old contents nor the new. */
static void blank_target(const struct step *s, const struct copy *c)
{
    const struct object *o =
        lane_knowledge(&c->to) == POINTER ? pointer_object(s->item, &c->to) : NULL;
    if (o && o->space == SPACE_LOCAL && c->to.bits <= o->size &&
        c->count <= (o->size - c->to.bits) / c->size &&
        !((c->to.bits | c->size) & ((1u << o->shift) - 1)))
        shadow_fill(o, c->to.bits, c->count * c->size, BLANK);
}

static bool start_copy(const struct party *p)
{
    const struct step s = party_step(p, 0);
    struct group *g = s.item->group;
    if (!all_are_sure(p))
        return false;
    const uint64_t stride = p->call->n_args == 5 ? step_arg(&s, 3)->bits : 1;
    if (stride == 0)
        return fatal(s.item, p->op, KIND_BAD_ARGUMENT, "%s: the stride is 0", p->call->name);
    const uint32_t lanes = p->call->args[0].pointee_lanes;
    const uint64_t size = scalar_size(p->call->args[0].scalar) * (lanes == 3 ? 4 : lanes);
    const bool gathers = lane_is_pointer(step_arg(&s, 0)) &&
                         pointer_object(s.item, step_arg(&s, 0))->space == SPACE_LOCAL;
    const uint64_t given = step_arg(&s, p->call->n_args - 1)->bits;
    const struct copy c = { .to = *step_arg(&s, 0),
                            .from = *step_arg(&s, 1),
                            .count = step_arg(&s, 2)->bits,
                            .size = size,
                            .to_step = gathers ? size : size * stride,
                            .from_step = gathers ? size * stride : size,
                            .event = given ? given : g->barriers + 1 };
    g->copies = xrealloc(g->copies, (g->n_copies + 1) * sizeof c);
    g->copies[g->n_copies++] = c;
    blank_target(&s, &c);
    for (uint32_t i = 0; i < p->count; i++)
        *slot(p->items[i], p->call->result.slot) = lane_exact(c.event);
    return true;
}

/* No work-item in particular makes it, so it races with all of them. */
static bool make_copy(struct item *item, const struct op *op, const struct copy *c)
{
    const uint32_t alignments[] = { (uint32_t)c->size, (uint32_t)c->size };
    item->stamp = stamp_of(item->group, item_run(item)->group_size);
    for (uint64_t i = 0; i < c->count; i++) {
        const struct lane to = pointer_move(&c->to, (int64_t)(i * c->to_step));
        const struct lane from = pointer_move(&c->from, (int64_t)(i * c->from_step));
        if (!block_copy(item, op, &to, &from, c->size, alignments))
            return false;
    }
    return true;
}

static bool is_awaited(const struct step *s, uint64_t event, bool *ret)
{
    const uint32_t width = item_run(s->item)->program->pointer_width;
    *ret = false;
    for (int64_t i = 0; i < sign_extend(step_arg(s, 0)->bits, 32); i++) {
        const struct lane at = pointer_move(step_arg(s, 1), i * (width / 8));
        struct lane l;
        if (!memory_load(s->item, s->op, &at,
                         (struct transfer){ (uint8_t)width, 1, ACCESS_POINTERS, 0, 1 }, &l))
            return false;
        *ret |= l.bits == event;
    }
    return true;
}

/* It counts as a barrier. */
static bool wait_for_copies(const struct party *p)
{
    const struct step s = party_step(p, 0);
    struct group *g = s.item->group;
    size_t left = 0;
    for (size_t i = 0; i < g->n_copies; i++) {
        bool awaited;
        if (!is_awaited(&s, g->copies[i].event, &awaited) ||
            (awaited && !make_copy(s.item, p->op, &g->copies[i])))
            return false;
        if (!awaited)
            g->copies[left++] = g->copies[i];
    }
    g->n_copies = left;
    fence(p, FENCE_LOCAL | FENCE_GLOBAL);
    return true;
}

static bool do_nothing(const struct step *s)
{
    (void)s;
    return true;
}

static const struct builtin rows[] = {
    { "barrier", .party = barrier },
    { "work_group_barrier", .party = barrier },
    { "sub_group_barrier", .party = barrier, .flags = BUILTIN_SUB_GROUP },
    { "async_work_group_copy", .party = start_copy, .flags = BUILTIN_NEEDS_SET },
    { "async_work_group_strided_copy", .party = start_copy, .flags = BUILTIN_NEEDS_SET },
    { "wait_group_events", .party = wait_for_copies, .flags = BUILTIN_NEEDS_SET },
    { "prefetch", .whole = do_nothing },
};

BUILTIN_FAMILY(builtins_barriers, rows);
