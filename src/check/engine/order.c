#include "check/engine/order.h"

#include "check/engine/cause.h"
#include "check/engine/cell.h"

#define LOOSENESS_BITS 2

/* Of a granule: the class of its latest update, and these. */
enum {
    STATE_CLASS = 0x0f,
    STATE_SEEN = 0x10,    /* an atomic has returned what it held */
    STATE_MIXED = 0x20,   /* it has had updates that do not commute, since the last barrier */
    STATE_CHANGED = 0x40, /* or before it, which another work-group could come between */
};

uint32_t order_looseness(const struct object *o, uint64_t at, uint32_t size, enum looseness least)
{
    if (!o->plan->has_loose)
        return 0;
    for (uint64_t i = at; i < at + size; i++)
        if ((o->plan->loose[i] & width_mask(LOOSENESS_BITS)) >= least)
            return o->plan->loose[i] >> LOOSENESS_BITS;
    return o->plan->all_loose;
}

void order_loosen(struct item *item, const struct object *o, uint64_t at, uint64_t size,
                  enum looseness looseness, uint32_t cause, bool was_read)
{
    for (uint64_t i = at; i < at + size; i++) {
        const uint32_t before = o->plan->loose[i] & width_mask(LOOSENESS_BITS);
        if (before >= looseness)
            continue;
        o->plan->loose[i] = cause << LOOSENESS_BITS | looseness;
        o->plan->has_loose = true;
        if (was_read && !o->plan->all_loose) {
            o->plan->latest_cause = cause;
            item_run(item)->again = true;
        }
    }
}

void order_atomic(struct item *item, const struct op *op, const struct object *o, uint64_t at,
                  uint32_t size, enum atomic_class class, bool is_used, bool same)
{
    const struct run *run = item_run(item);
    const uint64_t granule = at >> o->shift;
    const uint64_t written = o->storage->cells[CELLS_ATOMIC_WRITES][granule];
    const uint64_t read = o->storage->cells[CELLS_ATOMIC_READS][granule];
    const uint64_t with_update = cell_conflict(item, o, written);
    const uint64_t with_read = class == ATOMIC_READ ? 0 : cell_conflict(item, o, read);
    uint8_t state = o->storage->atomics[granule];

    const uint64_t fenced = item->group->fenced[object_fence(o)];
    const bool is_old = !with_update && (!written || cell_time(run, written) < fenced ||
                                         (written ^ item->stamp) >> run->cell.group_shift);
    const enum atomic_class before = state & STATE_CLASS;
    if (class != ATOMIC_READ) {
        const bool commutes = before == ATOMIC_READ || (before == class && class < ATOMIC_STORE) ||
                              (before == class && class == ATOMIC_STORE && same);
        state &= is_old ? ~(STATE_CLASS | STATE_MIXED) : ~STATE_CLASS;
        state |= class | (commutes ? 0 : is_old ? STATE_CHANGED : STATE_MIXED | STATE_CHANGED);
    }
    const bool mixed = with_update && class != ATOMIC_READ &&
                       state & (with_update == SPREAD_LAUNCH ? STATE_CHANGED : STATE_MIXED);
    if (mixed)
        order_loosen(
            item, o, at, size, LOOSE_CONTENTS,
            BECAUSE(op, "atomic-order", "does not commute with what other work-items do there"),
            state & STATE_SEEN && !order_looseness(o, at, size, LOOSE_READS));
    else if ((with_update || with_read) && (is_used || state & STATE_SEEN))
        order_loosen(item, o, at, size, LOOSE_READS,
                     op->site->builtin
                         ? BECAUSE(op, "atomic-order", "finds what the order of work-items decides")
                         : BECAUSE(op, "atomic-order", "reads what other work-items change"),
                     state & STATE_SEEN);
    o->storage->atomics[granule] = state | (is_used ? STATE_SEEN : 0);
}
