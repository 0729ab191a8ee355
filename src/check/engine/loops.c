/*
 * A loop is endless if a turn starts with everything as it was at an earlier one. By Brent's method
 * the earlier one moves on at every power of two, so any cycle is found soon. Slots are compared
 * with a copy, and memory by a hash of its changes.
 */
#include "check/engine/loops.h"

#include "base/random.h"
#include "check/engine/explore.h"
#include "check/engine/findings.h"

#define TURNS_UNWATCHED 512
#define STEPS_UNACCOUNTED 20000

struct recurrence {
    const struct op *op;
    uint64_t memory, others, barriers, outside_reads;
    size_t hint; /* the slot that differed last time */
    uint64_t bits[];
};

void recurrence_free(struct recurrence *r)
{
    free(r);
}

static size_t count_slots(const struct item *item)
{
    return (size_t)((item_run(item)->program->end - FIRST_SLOT) / LANE);
}

/* A count of turns is in `extra`, so it plays no part. */
static uint64_t hash_others(struct item *item)
{
    const struct group *g = item->group;
    uint64_t hash = 0;
    for (uint32_t i = 0; g->n_items > 1 && i < g->count; i++)
        for (size_t k = 0; g->items[i] != item && k < count_slots(item); k++)
            hash = random_mix(hash + slot(g->items[i], FIRST_SLOT)[k].bits);
    item->steps += g->count * count_slots(item) / 4;
    return hash;
}

static void remember(struct item *item, const struct op *op)
{
    struct group *g = item->group;
    const size_t count = count_slots(item);
    if (!item->recurrence)
        item->recurrence = xcalloc(1, sizeof *item->recurrence + count * sizeof(uint64_t));
    struct recurrence *r = item->recurrence;
    r->op = op;
    r->memory = g->hash;
    r->barriers = g->barriers;
    r->others = g->barriers > 0 && item->index == 0 ? hash_others(item) : 0;
    r->outside_reads = item->outside_reads;
    for (size_t i = 0; i < count; i++)
        r->bits[i] = slot(item, FIRST_SLOT)[i].bits;
    for (uint32_t i = 0; i < MIN(g->n_items, g->count); i++)
        g->items[i]->care |= CARE_HASHING;
}

static bool recurs(struct item *item, struct recurrence *r)
{
    const struct group *g = item->group;
    const struct lane *slots = slot(item, FIRST_SLOT);
    if (slots[r->hint].bits != r->bits[r->hint] || r->memory != g->hash)
        return false;
    for (size_t i = 0; i < count_slots(item); i++) {
        if (slots[i].bits != r->bits[i]) {
            r->hint = i;
            return false;
        }
    }
    /* Around a barrier the whole work-group goes, and its first work-item speaks for it. */
    return r->barriers == g->barriers || (item->index == 0 && r->others == hash_others(item));
}

static const struct op *watch_turn(const struct op *op, struct item *item, const struct op *head)
{
    const struct run *run = item_run(item);
    struct recurrence *r = item->recurrence;
    if (item->turns > TURNS_UNWATCHED && r->op == op && recurs(item, r)) {
        if (r->outside_reads == item->outside_reads || run->n_groups * run->group_size == 1)
            return fatal(item, op, "endless-loop", "the loop repeats with nothing changed");
        item->state = ITEM_WAITS;
        item->next = op;
        item->turns = 0;
        return NULL;
    }
    if ((item->turns & (item->turns - 1)) == 0)
        remember(item, op);
    return arrive(item, head);
}

const struct op *op_loop(const struct op *op, struct item *item)
{
    const struct op *head = op + op->x.targets[0];
    item->steps += op->number;
    if (UNLIKELY(op->variant)) {
        if (item_explores(item))
            run_find_cause(item_run(item), FINDING_MAY_NOT_END, item->unsure,
                           "a loop may be entered that does not end");
        return item_explores(item)
                   ? NULL
                   : fatal(item, op, "endless-loop", "no path leads out of the loop");
    }
    if (UNLIKELY(item_explores(item)))
        return explore_turn(item) ? arrive(item, head) : NULL;
    if (UNLIKELY(item->steps > STEPS_UNACCOUNTED) && !item_account(item, op))
        return NULL;
    return UNLIKELY(++item->turns >= TURNS_UNWATCHED) ? watch_turn(op, item, head)
                                                      : arrive(item, head);
}

const struct op *op_turn(const struct op *op, struct item *item)
{
    struct lane *turns = slot(item, op->to);
    *turns = (struct lane){ .extra = op->variant ? 0 : turns->extra + 1 };
    return op + 1;
}

uint64_t loops_hash_path(const struct item *item, const struct op *op, bool with_turns)
{
    const struct loop *loops = item_run(item)->program->loops;
    uint64_t hash = 0;
    for (uint32_t i = 0; i <= item->depth; i++) {
        const struct op *at = i < item->depth ? item->calls[i] : op;
        hash = hash * RANDOM_STEP + (uintptr_t)at;
        for (uint32_t l = with_turns ? at->site->loop : 0; l; l = loops[l - 1].outer)
            hash = hash * RANDOM_STEP + slot((struct item *)item, loops[l - 1].turns)->extra;
    }
    return hash;
}
