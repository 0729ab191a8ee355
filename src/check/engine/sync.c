/*
 * Vector clocks for a million work-items would not fit, and chains of locks need none. So what a
 * work-item knows is a node in a graph of releases, and a question is a search of that.
 */
#include "check/engine/sync.h"

#include "base/random.h"
#include "check/engine/cell.h"
#include "check/engine/findings.h"

#define NODES_MAX (1u << 23)

struct sync_node {
    uint32_t parents[2], visit;
    /* Of a release; a node that only joins two others has none. */
    bool releases;
    uint64_t stamp, fenced[2];
};

/* The releases that a read of one place would acquire: from its own work-group, and from all. */
struct sequence {
    const void *place;
    uint64_t group;
    uint32_t heads[2];
};

struct sync {
    struct sync_node *nodes;
    uint32_t *stack;
    size_t n_nodes;
    uint32_t visit;
    struct sequence *sequences;
    size_t n_sequences, capacity;
};

void sync_free(struct sync *s)
{
    if (!s)
        return;
    free(s->nodes);
    free(s->stack);
    free(s->sequences);
    free(s);
}

static struct sync *sync_of(struct run *run)
{
    if (!run->sync) {
        run->sync = xcalloc(1, sizeof *run->sync);
        run->sync->nodes = xcalloc(NODES_MAX, sizeof *run->sync->nodes);
        run->sync->stack = xcalloc(NODES_MAX, sizeof *run->sync->stack);
        run->sync->n_nodes = 1;
    }
    return run->sync;
}

static uint32_t add_node(struct run *run, struct sync_node node)
{
    struct sync *s = sync_of(run);
    if (s->n_nodes == NODES_MAX) {
        run_find(run, FINDING_TOO_LARGE, "out-of-memory", 0,
                 "it makes too many releases to follow");
        return 0;
    }
    s->nodes[s->n_nodes] = node;
    return (uint32_t)s->n_nodes++;
}

static uint32_t join(struct run *run, uint32_t a, uint32_t b)
{
    if (!a || a == b)
        return b;
    if (!b || sync_of(run)->nodes[a].parents[1] == b)
        return a;
    return add_node(run, (struct sync_node){ .parents = { a, b } });
}

static struct sequence *sequence_at(struct sync *s, const void *place)
{
    if (2 * s->n_sequences >= s->capacity) {
        struct sync grown = { .capacity = MAX(2 * s->capacity, 64) };
        grown.sequences = xcalloc(grown.capacity, sizeof *grown.sequences);
        for (size_t i = 0; i < s->capacity; i++)
            if (s->sequences[i].place)
                *sequence_at(&grown, s->sequences[i].place) = s->sequences[i];
        free(s->sequences);
        s->sequences = grown.sequences;
        s->capacity = grown.capacity;
    }
    size_t i = random_mix((uintptr_t)place) % s->capacity;
    while (s->sequences[i].place && s->sequences[i].place != place)
        i = (i + 1) % s->capacity;
    s->n_sequences += !s->sequences[i].place;
    s->sequences[i].place = place;
    return &s->sequences[i];
}

/* What the work-item does from now on is no part of it. */
static uint32_t release(struct item *item)
{
    struct group *g = item->group;
    const uint32_t node =
        add_node(g->run, (struct sync_node){ .parents = { 0, item->knows },
                                             .releases = true,
                                             .stamp = item->stamp,
                                             .fenced = { g->fenced[0], g->fenced[1] } });
    g->time++;
    item->stamp = stamp_of(g, item->index);
    return node;
}

void sync_atomic(struct item *item, const void *place, struct ordering ordering, bool reads,
                 bool writes)
{
    struct run *run = item_run(item);
    if (!run->ordered)
        return;
    struct sequence *s = sequence_at(sync_of(run), place);
    if (s->group != item->group->index)
        s->heads[0] = 0;
    s->group = item->group->index;
    const uint32_t scopes = ordering.is_narrow ? 1 : 2;
    for (uint32_t i = 0; reads && i < scopes; i++) {
        uint32_t *learnt = ordering.acquires ? &item->knows : &item->may_acquire[i];
        *learnt = join(run, *learnt, s->heads[i]);
    }
    if (!writes)
        return;
    const uint32_t node = ordering.releases ? release(item) : 0;
    for (uint32_t i = 0; i < 2; i++)
        s->heads[i] = join(run, reads ? s->heads[i] : 0,
                           i >= scopes ? 0
                           : node      ? node
                                       : item->may_release[i]);
}

void sync_fence(struct item *item, struct ordering ordering)
{
    struct run *run = item_run(item);
    if (!run->ordered || item_explores(item))
        return;
    const uint32_t scopes = ordering.is_narrow ? 1 : 2;
    for (uint32_t i = 0; ordering.acquires && i < scopes; i++)
        item->knows = join(run, item->knows, item->may_acquire[i]);
    const uint32_t node = ordering.releases ? release(item) : 0;
    for (uint32_t i = 0; node && i < scopes; i++)
        item->may_release[i] = node;
}

void sync_barrier(struct item *const *items, size_t count)
{
    struct run *run = item_run(items[0]);
    uint32_t all = 0;
    for (size_t i = 0; run->ordered && i < count; i++)
        all = join(run, all, items[i]->knows);
    for (size_t i = 0; all && i < count; i++)
        items[i]->knows = all;
}

bool sync_orders(struct item *item, const struct object *o, uint64_t cell)
{
    struct run *run = item_run(item);
    struct sync *s = sync_of(run);
    const uint64_t time = cell_time(run, cell);
    size_t depth = 0;
    s->visit++;
    if (item->knows)
        s->stack[depth++] = item->knows;
    while (depth > 0) {
        const struct sync_node *n = &s->nodes[s->stack[--depth]];
        const uint64_t differs = n->stamp ^ cell;
        item->steps++;
        if (n->releases && !(differs >> run->cell.group_shift) &&
            (time < n->fenced[object_fence(o)] ||
             (!(differs >> run->cell.item_shift) && time <= cell_time(run, n->stamp))))
            return true;
        for (size_t i = 0; i < 2; i++) {
            if (n->parents[i] && s->nodes[n->parents[i]].visit != s->visit) {
                s->nodes[n->parents[i]].visit = s->visit;
                s->stack[depth++] = n->parents[i];
            }
        }
    }
    return false;
}
