/*
 * Shrinks the launch. Many work-items give a failure many chances to survive an edit, so this is
 * urgent only while the launch makes the checker slow.
 */
#include <math.h>

#include "reduce/passes/list.h"
#include "reduce/unshare.h"

#define SLOW_STEPS 2000000.0
/* Beyond this size the driver is slow as well, whatever the launch. */
#define SLOW_TOKENS 2500.0
/* Of a kernel that works through local memory, about this much serves only to share the work. */
#define SHARING_SHARE 0.2

static void set_geometry(struct kernel_case *c, const struct edit *e)
{
    struct launch *l = &c->launches[0];
    for (size_t d = 0; d < 3; d++) {
        l->global[d] = e->numbers[d];
        l->local[d] = e->numbers[3 + d];
        l->offset[d] = e->numbers[6] ? l->offset[d] : 0;
    }
    l->has_offset &= e->numbers[6] != 0;
    while (l->dimensions > 1 && l->global[l->dimensions - 1] == 1 &&
           l->offset[l->dimensions - 1] == 0)
        l->dimensions--;
    unshare_launch(l, e);
}

static void keep_item(struct kernel_case *c, const struct edit *e)
{
    struct launch *l = &c->launches[0];
    uint64_t item = e->numbers[0];
    for (size_t d = 0; d < 3; d++) {
        l->offset[d] = (l->has_offset ? l->offset[d] : 0) + item % l->global[d];
        item /= l->global[d];
        l->global[d] = 1;
        l->local[d] = l->has_local ? 1 : l->local[d];
    }
    l->has_offset = true;
}

static void drop_required_size(const struct tokens *t, struct edit *e)
{
    for (uint32_t i = 0; i < t->count; i++)
        if (token_is(t, i, "__attribute__") && token_is(t, i + 3, "reqd_work_group_size"))
            edit_delete(e, i, t->items[i + 1].partner);
}

static struct edit *offer(const struct analysis *s, struct edits *out, const struct launch *to,
                          uint64_t variant)
{
    const struct launch *l = &s->c->launches[0];
    const double ratio = (double)launch_items(l) / (double)launch_items(to);
    const double slowness = (double)s->steps / SLOW_STEPS / MAX(s->tokens->count / SLOW_TOKENS, 1);
    struct edit *e = edit_new(out, NO_TOKEN, launch_items(to) << 8 | variant);
    e->change = set_geometry;
    memcpy(e->numbers, to->global, sizeof to->global);
    memcpy(e->numbers + 3, to->local, sizeof to->local);
    e->numbers[6] = to->has_offset;
    e->touches = TOUCHES_GEOMETRY;
    if (memcmp(l->local, to->local, sizeof l->local) != 0)
        drop_required_size(s->tokens, e);
    e->bonus = 2 * log2(ratio) + (l->has_offset && !to->has_offset) +
               s->tokens->count * MIN(slowness, 1) * (1 - 1 / ratio) * (slowness > 0.25);
    return e;
}

static struct launch at_most(const struct launch *l, uint64_t group_size, uint64_t groups)
{
    struct launch to = *l;
    for (size_t d = 0; d < 3; d++) {
        const uint64_t local = MAX(l->has_local ? l->local[d] : l->global[d], 1);
        const uint64_t size = MIN(local, group_size);
        to.local[d] = l->has_local ? size : l->local[d];
        to.global[d] = size * MIN(l->global[d] / local, groups);
    }
    return to;
}

/* The one work-item that is left takes the place of the one that failed. */
static void stand_in(const struct analysis *s, struct edit *e)
{
    uint8_t bytes[128];
    FOR_NODES (n, s->tree)
        if (n->kind == NODE_CALL && !n->declaration && str_starts(n->name, "get_") &&
            analysis_value(s, n, bytes))
            edit_make_constant(e, s, n, true, 0);
}

static void propose_unshared(const struct analysis *s, struct edits *out,
                             const struct launch *single)
{
    for (uint32_t unfilled = 0; unfilled < 2; unfilled++) {
        struct edit *e = offer(s, out, single, 5 + unfilled);
        if (s->spot.item > 0)
            stand_in(s, e);
        e->swept =
            edit_unshare(s, e, unfilled) ? SHARING_SHARE * s->tokens->count * (1 + unfilled) : -1e9;
        e->risk = 2 + unfilled;
    }
}

static void propose(const struct analysis *s, struct edits *out)
{
    if (s->c->n_launches != 1)
        return;
    const struct launch *l = &s->c->launches[0];
    const uint64_t group = l->has_local ? MAX(l->local[0], MAX(l->local[1], l->local[2]))
                                        : MAX(l->global[0], MAX(l->global[1], l->global[2]));
    const uint64_t groups = MAX(launch_items(l) / MAX(group, 1), 1);
    const struct launch single = at_most(l, 1, 1);
    offer(s, out, &single, 0)->risk = s->spot.item == 0 ? 1 : 4;
    if (s->tree && s->spot.item > 0)
        stand_in(s, offer(s, out, &single, 1));
    if (s->tree && launch_items(l) > 1)
        propose_unshared(s, out, &single);
    if ((l->has_offset || !s->tree) && s->spot.item > 0) {
        struct edit *e = offer(s, out, &single, 4);
        e->change = keep_item;
        e->numbers[0] = s->spot.item;
    }

    const struct launch smaller[] = { at_most(l, 2, 1), at_most(l, (group + 1) / 2, 1),
                                      at_most(l, group, 1), at_most(l, group, (groups + 1) / 2) };
    for (size_t i = 0; i < ARRAY_SIZE(smaller); i++)
        if (launch_items(&smaller[i]) > 1)
            offer(s, out, &smaller[i], 2)->risk =
                s->spot.item < launch_items(&smaller[i]) ? 0.5 : 3;

    struct launch unshifted = *l;
    unshifted.has_offset = false;
    offer(s, out, &unshifted, 3);
}

const struct pass pass_geometry = { "geometry", propose, .hazard = 0.5 };
