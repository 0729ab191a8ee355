#include "check/engine/group.h"

#include <inttypes.h>
#include <string.h>

#include "check/engine/call.h"
#include "check/engine/cause.h"
#include "check/engine/cell.h"
#include "check/engine/explore.h"
#include "check/engine/findings.h"
#include "check/engine/loops.h"
#include "check/engine/objects.h"
#include "check/engine/watch.h"

#define KIND_DIVERGENCE "barrier-divergence"
#define STEPS_UNACCOUNTED 20000

static uint32_t count_copies(const struct run *run)
{
    return run->program->meets || run->sets_aside ? run->group_size : 1;
}

static size_t constant_bytes(const struct program *p)
{
    return (p->n_constants + 1) / 2 * 2 * sizeof(struct lane);
}

static size_t item_bytes(const struct program *p)
{
    return constant_bytes(p) + (size_t)p->end + p->n_functions * sizeof(struct op *);
}

uint64_t group_bytes(const struct run *run)
{
    return item_bytes(run->program) * count_copies(run) +
           objects_thread_bytes(run, count_copies(run));
}

/* No op changes a constant or a parameter of the kernel, so they are set once. */
static struct item *item_new(struct group *g, uint32_t copy)
{
    const struct run *run = g->run;
    const struct program *p = run->program;
    struct item *item = (struct item *)((char *)xcalloc(1, item_bytes(p)) + constant_bytes(p));
    item->objects = g->objects;
    item->group = g;
    item->copy = copy;
    item->calls = (const struct op **)slot(item, p->end);
    memcpy(item->freedom, run->settings->freedom, sizeof item->freedom);
    for (size_t i = 0; i < p->n_constants; i++)
        *slot(item, -LANE * (int32_t)(i + 1)) = p->constants[i];
    for (size_t i = 0; i < p->n_parameters; i++) {
        const struct operand *parameter = &p->functions[0]->parameters[i];
        memcpy(slot(item, parameter->slot), &run->arguments[i * LANES_MAX],
               parameter->lanes * sizeof(struct lane));
    }
    return item;
}

struct group *group_new(struct run *run)
{
    struct group *g = xcalloc(1, sizeof *g);
    g->run = run;
    g->n_items = count_copies(run);
    g->objects = objects_for_thread(run, g->n_items);
    g->items = xcalloc(2 * (size_t)g->n_items, sizeof(struct item *));
    for (uint32_t i = 0; i < g->n_items; i++)
        g->items[i] = item_new(g, i);
    return g;
}

void group_free(struct group *g)
{
    for (uint32_t i = 0; i < g->n_items; i++) {
        exploration_free(g->items[i]->exploration);
        watches_free(g->items[i]->watches);
        recurrence_free(g->items[i]->recurrence);
        free((char *)g->items[i] - constant_bytes(g->run->program));
    }
    objects_free_thread(g->run, g->objects);
    free(g->items);
    free(g->copies);
    free(g);
}

static void start_item(struct item *item, uint32_t index)
{
    const struct group *g = item->group;
    const struct run *run = g->run;
    const uint32_t row = index / g->size[0];
    item->index = index;
    item->local_id[0] = index - row * g->size[0];
    item->local_id[1] = row ? row % g->size[1] : 0;
    item->local_id[2] = row ? row / g->size[1] : 0;
    for (size_t d = 0; d < 3; d++)
        item->global_id[d] =
            run->launch.offset[d] + g->id[d] * run->launch.local[d] + item->local_id[d];
    item->state = ITEM_READY;
    item->next = run->program->ops + run->program->functions[0]->entry;
    item->join = NULL;
    item->turns = item->care = item->depth = item->knows = 0;
    item->may_acquire[0] = item->may_acquire[1] = item->may_release[0] = item->may_release[1] = 0;
    item->sub_group_fenced[0] = item->sub_group_fenced[1] = item->unfenced_pixels = 0;
}

/* False if the pass ends. */
static bool resume(struct item *item)
{
    struct group *g = item->group;
    item->stamp = stamp_of(g, item->index);
    item->state = ITEM_READY;
    item_interpret(item, item->next);
    g->steps += item->steps;
    item->steps = 0;
    if (g->steps > STEPS_UNACCOUNTED) {
        item->steps = g->steps;
        g->steps = 0;
        item_account(item, item->state == ITEM_READY ? NULL : item->next);
    }
    if (item->state == ITEM_WAITS && !g->run->sets_aside) {
        g->run->wants_serial = true;
        run_again(g->run);
    }
    return !atomic_load_explicit(&g->run->stop, memory_order_relaxed);
}

static const struct call *call_of(const struct item *item)
{
    return item->next->x.data;
}

static bool is_with(const struct item *item, const struct item *first, uint64_t path)
{
    return item->state == ITEM_MEETS && item->next == first->next &&
           loops_hash_path(item, item->next, true) == path;
}

static bool diverges(struct item *first, struct item *other, uint32_t come, uint32_t size)
{
    const char *name = call_of(first)->name;
    const char *where =
        call_of(first)->builtin->flags & BUILTIN_SUB_GROUP ? "sub-group" : "work-group";
    const struct label who = item_label(item_run(first), first->global_id);
    if (other->state != ITEM_MEETS)
        return fatal(first, first->next, KIND_DIVERGENCE,
                     "only %" PRIu32 " out of %" PRIu32 " work-items of the %s reach this %s", come,
                     size, where, name);
    if (other->next != first->next)
        return fatal(other, other->next, KIND_DIVERGENCE,
                     "reaches this %s, while work-item %s waits at line %" PRIu32,
                     call_of(other)->name, who.text, first->next->site->line);
    const bool same_calls =
        loops_hash_path(first, first->next, false) == loops_hash_path(other, other->next, false);
    return fatal(other, other->next, KIND_DIVERGENCE, "reaches this %s %s than work-item %s", name,
                 same_calls ? "in another turn of a loop" : "through another call", who.text);
}

/* Those of `items` that are where `first` is make the call, and go on. */
static bool hold_party(struct group *g, struct item *const *items, uint32_t size,
                       struct item *first)
{
    struct item **come = g->items + g->n_items, *absent = NULL;
    struct party p = { first->next, call_of(first), come, 0, size };
    const uint64_t path = loops_hash_path(first, first->next, true);
    for (uint32_t i = 0; i < size; i++) {
        if (is_with(items[i], first, path))
            come[p.count++] = items[i];
        else if (!absent)
            absent = items[i];
    }
    if (absent && !(p.call->builtin->flags & BUILTIN_SOME))
        return diverges(first, absent, p.count, size);
    if (!p.call->builtin->party(&p))
        return false;
    for (uint32_t i = 0; i < p.count; i++) {
        come[i]->state = ITEM_READY;
        come[i]->next++;
    }
    return true;
}

/* Calls that need only some go first, since the others may be waiting for those that make them. */
static struct item *next_in_sub_group(struct item *const *items, uint32_t size)
{
    struct item *best = NULL;
    for (uint32_t i = 0; i < size; i++) {
        const uint32_t flags =
            items[i]->state == ITEM_MEETS ? call_of(items[i])->builtin->flags : 0;
        if (items[i]->state == ITEM_WAITS)
            return NULL;
        if (!(flags & BUILTIN_SUB_GROUP))
            continue;
        const uint32_t best_flags = best ? call_of(best)->builtin->flags : 0;
        if (!best ||
            (flags & BUILTIN_SOME && (!(best_flags & BUILTIN_SOME) || items[i]->next < best->next)))
            best = items[i];
    }
    return best;
}

/* Returns whether any met. */
static bool hold_sub_group_parties(struct group *g)
{
    const uint32_t size = g->run->launch.sub_group_size;
    bool any = false;
    for (uint32_t start = 0; g->run->program->has_sub_groups && start < g->count; start += size) {
        const uint32_t count = MIN(size, g->count - start);
        struct item *first = next_in_sub_group(g->items + start, count);
        if (first && !hold_party(g, g->items + start, count, first))
            return false;
        any |= first != NULL;
    }
    return any;
}

static struct item *find_item(const struct group *g, enum item_state state)
{
    for (uint32_t i = 0; i < g->count; i++)
        if (g->items[i]->state == state)
            return g->items[i];
    return NULL;
}

static bool run_those_that_can(struct group *g, enum item_state state)
{
    for (uint32_t i = 0; i < g->count; i++) {
        struct item *item = g->items[g->run->launch.reversed ? g->count - 1 - i : i];
        if (item->state == state && !resume(item))
            return false;
    }
    return true;
}

/* Those that wait get another turn, for as long as that changes anything. */
static bool wakes_any(struct group *g)
{
    const uint64_t hash = g->hash;
    uint32_t waiting = 0;
    for (uint32_t i = 0; i < g->count; i++)
        waiting += g->items[i]->state == ITEM_WAITS;
    const struct op *op = find_item(g, ITEM_WAITS)->next;
    if (!run_those_that_can(g, ITEM_WAITS))
        return false;
    for (uint32_t i = 0; i < g->count; i++)
        waiting -= g->items[i]->state == ITEM_WAITS;
    if (waiting == 0 && hash == g->hash)
        return unsupported(find_item(g, ITEM_WAITS), op,
                           "a loop that waits for a work-item that need not be running");
    run_find_cause(g->run, FINDING_WAITS,
                   BECAUSE(op, "atomic-order", "waits for another work-item"),
                   "it ends only where that gets its turn");
    return true;
}

static void run_together(struct group *g)
{
    for (uint32_t i = 0; i < g->count; i++)
        start_item(g->items[i], i);
    while (run_those_that_can(g, ITEM_READY)) {
        if (hold_sub_group_parties(g))
            continue;
        if (g->run->stop)
            return;
        if (find_item(g, ITEM_WAITS)) {
            if (!wakes_any(g))
                return;
            continue;
        }
        struct item *first = find_item(g, ITEM_MEETS);
        if (!first && g->n_copies > 0)
            fatal(g->items[0], g->items[0]->next, "invalid-access",
                  "the work-group ends without waiting for an async copy");
        if (!first || !hold_party(g, g->items, g->count, first))
            return;
        g->barriers++;
    }
}

void group_run(struct group *g, uint64_t index)
{
    const struct run *run = g->run;
    g->index = index;
    g->count = 1;
    for (size_t d = 0; d < 3; d++) {
        g->id[d] = index % run->groups[d];
        index /= run->groups[d];
        g->size[d] = (uint32_t)MIN(run->launch.local[d],
                                   run->launch.global[d] - g->id[d] * run->launch.local[d]);
        g->count *= g->size[d];
    }
    g->time = 1;
    g->fenced[0] = g->fenced[1] = g->barriers = g->n_copies = 0;
    objects_next_group(run, g->objects);
    if (run->program->meets || run->sets_aside) {
        run_together(g);
        return;
    }
    for (uint32_t i = 0; i < g->count; i++) {
        start_item(g->items[0], run->launch.reversed ? g->count - 1 - i : i);
        if (!resume(g->items[0]))
            return;
    }
}
