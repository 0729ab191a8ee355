/*
 * The plain cell of a granule holds its latest write, or its reads while it has had none. Only
 * reads of what others wrote need the second, so most buffers never touch that.
 */
#include "check/engine/race.h"

#include <inttypes.h>
#include <stdio.h>

#include "check/engine/cause.h"
#include "check/engine/cell.h"
#include "check/engine/findings.h"
#include "check/engine/order.h"
#include "check/engine/sync.h"
#include "check/engine/types.h"

static struct label who(const struct run *run, uint64_t cell)
{
    if (cell_index(run, cell) == run->group_size)
        return (struct label){ "an async copy" };
    if (cell & CELL_SPREAD)
        return (struct label){ "another work-item" };
    uint64_t id[3];
    cell_work_item(run, cell, id);
    for (size_t d = 0; d < 3; d++)
        id[d] += run->launch.offset[d];
    struct label l;
    snprintf(l.text, sizeof l.text, "work-item %.64s", item_label(run, id).text);
    return l;
}

/* Returns whether the two are ordered after all. */
static bool meet(struct item *item, const struct op *op, const struct object *o, uint64_t granule,
                 uint64_t cell, const char *does, bool is_atomic)
{
    struct run *run = item_run(item);
    if (run->program->may_order && !run->ordered) {
        run->wants_order = true;
        return run_again(run);
    }
    const uint64_t at = granule << o->shift;
    /* Of several, only the latest is known. */
    const bool is_latest = item->knows && !cell_conflict(item, o, cell & ~(uint64_t)CELL_SPREAD);
    if (run->ordered && (is_latest || sync_orders(item, o, cell))) {
        const uint32_t cause =
            BECAUSE(op, "atomic-order", "uses what work-items take turns with, in an open order");
        order_loosen(item, o, at, 1u << o->shift, LOOSE_CONTENTS, cause, true);
        run_find_cause(run, FINDING_WAITS, cause, "they may wait for each other");
        return true;
    }
    const bool elsewhere = cell_conflict(item, o, cell) == SPREAD_LAUNCH;
    run_find(
        run, FINDING_UNDEFINED, "data-race", op->site->line,
        "%s %s byte %" PRIu64 " of %s at line %" PRIu32 ", and %s %s it at line %" PRIu32 "%s",
        who(run, item->stamp).text, does, at - o->start, o->unset->text, op->site->line,
        who(run, cell).text, cell & CELL_WRITES ? "writes" : "reads", cell_site(run, cell)->line,
        is_atomic   ? ", in another work-group, which the scope of an atomic leaves out"
        : elsewhere ? ", in another work-group"
        : cell_time(run, cell) < item->group->fenced[!object_fence(o)]
            ? (o->space == SPACE_LOCAL ? ", with no barrier between that has CLK_LOCAL_MEM_FENCE"
                                       : ", with no barrier between that has CLK_GLOBAL_MEM_FENCE")
            : ", with no barrier between");
    run->stop = true;
    return false;
}

HOT bool follows(struct item *item, const struct op *op, const struct object *o, uint64_t granule,
                 uint64_t cell, const char *does)
{
    return LIKELY(!cell_conflict(item, o, cell)) || meet(item, op, o, granule, cell, does, false);
}

HOT void record(struct item *item, const struct object *o, uint64_t *cell, uint64_t mine)
{
    const uint64_t spread = cell_conflict(item, o, *cell);
    if (UNLIKELY(item->knows) && spread && !(*cell & CELL_SPREAD) && o->plan->has_loose &&
        sync_orders(item, o, *cell)) {
        *cell = mine;
        return;
    }
    /* Once it stands for all, there is nothing to add, and other threads keep the line. */
    if ((*cell & CELL_SPREAD) != SPREAD_LAUNCH || mine & CELL_NARROW)
        *cell = mine | spread | (spread ? *cell & CELL_NARROW : 0);
}

COLD bool read_any(struct item *item, const struct op *op, const struct object *o, uint64_t at,
                   uint64_t size)
{
    const struct run *run = item_run(item);
    const struct storage *s = o->storage;
    const uint64_t mine = cell_of(item, op);
    for (uint64_t g = at >> o->shift; g <= (at + size - 1) >> o->shift; g++) {
        uint64_t *cell = &s->cells[CELLS_PLAIN][g];
        if (UNLIKELY(s->has_atomics) &&
            !follows(item, op, o, g, s->cells[CELLS_ATOMIC_WRITES][g], "reads"))
            return false;
        if (!(*cell & CELL_WRITES)) {
            record(item, o, cell, mine);
            continue;
        }
        if (!follows(item, op, o, g, *cell, "reads"))
            return false;
        const bool own = !((*cell ^ mine) >> run->cell.item_shift) &&
                         cell_time(run, *cell) >= item->group->fenced[object_fence(o)];
        const uint32_t written = own ? cell_site(run, *cell)->access : 0;
        if (UNLIKELY(written && op->site->access && written != op->site->access))
            types_check(item, op, o, written);
        if (!((*cell ^ mine) >> run->cell.time_shift))
            *cell |= CELL_ALSO_READ;
        else
            record(item, o, &s->cells[CELLS_READS][g], mine);
    }
    return true;
}

bool race_read(struct item *item, const struct op *op, const struct object *o, uint64_t at,
               uint64_t size)
{
    const struct group *g = item->group;
    const struct run *run = g->run;
    const struct storage *s = o->storage;
    const uint64_t cell = s->cells[CELLS_PLAIN][at >> o->shift];
    /* The usual case: what its work-group wrote before a barrier, and others may have read since.
     */
    if (size != 1u << o->shift || s->has_atomics || item->knows ||
        (cell & (CELL_WRITES | CELL_SPREAD)) != CELL_WRITES ||
        (cell ^ item->stamp) >> run->cell.group_shift ||
        cell_time(run, cell) >= g->fenced[object_fence(o)])
        return read_any(item, op, o, at, size);
    uint64_t *reads = &s->cells[CELLS_READS][at >> o->shift];
    const uint64_t spread = cell_conflict(item, o, *reads);
    if (spread < SPREAD_GROUP || spread != (*reads & CELL_SPREAD))
        *reads = cell_of(item, op) | spread;
    return true;
}

static bool follows_atomics(struct item *item, const struct op *op, const struct object *o,
                            uint64_t g)
{
    return follows(item, op, o, g, o->storage->cells[CELLS_ATOMIC_WRITES][g], "writes") &&
           follows(item, op, o, g, o->storage->cells[CELLS_ATOMIC_READS][g], "writes");
}

bool race_write(struct item *item, const struct op *op, const struct object *o, uint64_t at,
                uint64_t size, bool same, bool *ret_shared)
{
    const struct run *run = item_run(item);
    const struct storage *s = o->storage;
    const uint64_t mine = cell_of(item, op) | CELL_WRITES;
    for (uint64_t g = at >> o->shift; g <= (at + size - 1) >> o->shift; g++) {
        const uint64_t cell = s->cells[CELLS_PLAIN][g], spread = cell_conflict(item, o, cell);
        if ((UNLIKELY(s->has_atomics) && !follows_atomics(item, op, o, g)) ||
            !follows(item, op, o, g, s->cells[CELLS_READS][g], "writes"))
            return false;
        if (UNLIKELY(spread) && same && (cell & (CELL_WRITES | CELL_ALSO_READ)) == CELL_WRITES) {
            s->cells[CELLS_PLAIN][g] = mine | spread;
            *ret_shared = true;
            continue;
        }
        if (UNLIKELY(spread) && !meet(item, op, o, g, cell, "writes", false))
            return false;
        const bool was_read = cell && !((cell ^ mine) >> run->cell.time_shift) &&
                              (cell & (CELL_WRITES | CELL_ALSO_READ)) != CELL_WRITES;
        s->cells[CELLS_PLAIN][g] = mine | (was_read ? CELL_ALSO_READ : 0);
    }
    return true;
}

static bool in_scope(struct item *item, const struct op *op, const struct object *o, uint64_t g,
                     uint64_t cell, uint64_t mine)
{
    return !((cell | mine) & CELL_NARROW) || cell_conflict(item, o, cell) != SPREAD_LAUNCH ||
           meet(item, op, o, g, cell, mine & CELL_WRITES ? "writes" : "reads", true);
}

bool race_atomic(struct item *item, const struct op *op, const struct object *o, uint64_t at,
                 uint64_t size, bool writes, bool is_narrow)
{
    struct storage *s = o->storage;
    const char *does = writes ? "writes" : "reads";
    const uint64_t mine =
        cell_of(item, op) | (writes ? CELL_WRITES : 0) | (is_narrow ? CELL_NARROW : 0);
    if (!s->has_atomics)
        s->has_atomics = true;
    for (uint64_t g = at >> o->shift; g <= (at + size - 1) >> o->shift; g++) {
        const uint64_t plain = s->cells[CELLS_PLAIN][g];
        if (((writes || plain & CELL_WRITES) && !follows(item, op, o, g, plain, does)) ||
            (writes && !follows(item, op, o, g, s->cells[CELLS_READS][g], does)) ||
            !in_scope(item, op, o, g, s->cells[CELLS_ATOMIC_WRITES][g], mine) ||
            (writes && !in_scope(item, op, o, g, s->cells[CELLS_ATOMIC_READS][g], mine)))
            return false;
        record(item, o, &s->cells[writes ? CELLS_ATOMIC_WRITES : CELLS_ATOMIC_READS][g], mine);
    }
    return true;
}
