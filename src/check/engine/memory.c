#include "check/engine/memory.h"

#include <sched.h>

#include "base/random.h"
#include "check/engine/cause.h"
#include "check/engine/findings.h"
#include "check/engine/join.h"
#include "check/engine/moves.h"
#include "check/engine/race.h"
#include "check/engine/reach.h"
#include "check/engine/shadow.h"
#include "check/engine/types.h"
#include "check/engine/watch.h"

/* No access is longer than the span of one lock, so it needs two at most. */
#define LOCK_SHIFT 10
#define N_LOCKS 1024
/* A store that may go to more granules than this is taken to go anywhere in its object. */
#define SMEAR_GRANULES 256

static struct {
    _Alignas(64) atomic_bool taken;
} locks[N_LOCKS];

struct held {
    uint32_t first, second; /* N_LOCKS for none */
};

HOT void take(uint32_t lock)
{
    while (UNLIKELY(atomic_exchange_explicit(&locks[lock].taken, true, memory_order_acquire)))
        for (uint32_t tries = 0; atomic_load_explicit(&locks[lock].taken, memory_order_relaxed);)
            if (++tries % 256 == 0)
                sched_yield();
}

HOT struct held lock(const struct object *o, uint64_t at, uint64_t size)
{
    if (LIKELY(!o->is_locked))
        return (struct held){ N_LOCKS, N_LOCKS };
    const uint32_t a = (o->owner * 61 + (at >> LOCK_SHIFT)) % N_LOCKS;
    const uint32_t b = (o->owner * 61 + ((at + size - 1) >> LOCK_SHIFT)) % N_LOCKS;
    const struct held h = { MIN(a, b), a == b ? N_LOCKS : MAX(a, b) };
    take(h.first);
    if (h.second != N_LOCKS)
        take(h.second);
    return h;
}

HOT void unlock(const struct held *h)
{
    if (UNLIKELY(h->second != N_LOCKS))
        atomic_store_explicit(&locks[h->second].taken, false, memory_order_release);
    if (h->first != N_LOCKS)
        atomic_store_explicit(&locks[h->first].taken, false, memory_order_release);
}

#define LOCKED(o, at, size) AUTO(unlock) const struct held held_ = lock(o, at, size)

/* What is open about a place, whatever its tags say. */
HOT uint32_t openness(const struct reached *r, uint64_t at, uint32_t size, enum looseness least)
{
    const struct object *o = r->object;
    if (r->vague || !o->is_tracked)
        return r->vague;
    const uint32_t smeared = atomic_load_explicit(&o->storage->smeared, memory_order_relaxed);
    return smeared || !o->plan->has_loose ? smeared : order_looseness(o, at, size, least);
}

HOT bool watch(struct item *item, const struct op *op, const struct lane *pointer,
               const struct object *o, uint64_t at, uint64_t size, bool writes)
{
    if (UNLIKELY(item->care & CARE_WATCHING))
        watch_access(item, op, pointer, o, at, size, writes);
    return LIKELY(!o->view) || watch_view(item, op, o, at, size, writes);
}

static bool note_volatile_read(struct item *item, const struct op *op, const struct object *o,
                               uint64_t at, uint32_t size)
{
    item->outside_reads++;
    order_atomic(item, op, o, at, size, ATOMIC_READ, true, true);
    return race_atomic(item, op, o, at, size, false, false);
}

HOT bool note_read(struct item *item, const struct op *op, const struct lane *pointer,
                   const struct object *o, uint64_t at, uint32_t size, uint32_t flags)
{
    if (UNLIKELY(item_explores(item)))
        return true;
    if (!watch(item, op, pointer, o, at, size, false))
        return false;
    if (o->is_tracked)
        return UNLIKELY(flags & ACCESS_VOLATILE) ? note_volatile_read(item, op, o, at, size)
                                                 : race_read(item, op, o, at, size);
    const uint32_t written = (uint32_t)o->storage->cells[CELLS_PLAIN][at >> o->shift];
    if (UNLIKELY(written != op->site->access) && written && op->site->access &&
        o->tags[at >> o->shift] != BLANK)
        types_check(item, op, o, written);
    return true;
}

/* Returns false, for a pass that has ended. */
static bool plan_for_store(struct item *item, const struct object *o, uint64_t at, uint32_t size)
{
    o->plan->is_written = true;
    o->plan->granule_shift = MIN(o->plan->granule_shift, (uint8_t)__builtin_ctzll(at | size));
    return run_again(item_run(item));
}

/* What the shadow gave, as the type that is wanted. */
static void interpret(struct item *item, const struct op *op, struct lane *l, uint32_t flags)
{
    const enum knowledge k = lane_knowledge(l);
    const bool holds_pointer = k >= ADDRESS && k <= VAGUE;
    if (flags & ACCESS_POINTERS || (flags & ACCESS_AS_IT_IS && lane_is_pointer(l)))
        *l = pointer_from_number(item, l);
    else if (holds_pointer)
        *l = pointer_bytes_as_number(op, l);
    else if (k == UNSET)
        l->tag &= ~TAG_COPIED;
    else if ((k == PARTLY || k == FREE) && !lane_cause(l))
        l->tag |= tag_make(EXACT, BECAUSE(op, "address-dependent", "reads a part of a pointer"));
}

HOT bool load(struct item *item, const struct op *op, const struct lane *from, struct transfer t,
              struct lane *ret)
{
    const uint32_t size = t.width / 8;
    struct reached r;
    if (!reach(item, op, from, (uint64_t)size * t.lanes, t.alignment, false, &r))
        return false;
    const struct object *o = r.object;
    /* A work-item may wait there for a store that no other has made yet. */
    if (UNLIKELY(t.flags & ACCESS_VOLATILE) && !o->tags && !o->is_constant)
        return plan_for_store(item, o, r.at, size);
    if (!o->tags && LIKELY(!r.vague)) {
        for (uint32_t i = 0; i < t.lanes; i++) {
            ret[i].bits = bytes_get(o->data + r.at + i * size, size);
            ret[i].tag = EXACT;
        }
        return true;
    }
    const struct lane pointer = { .tag = from->tag, .extra = from->extra };
    bool unset = false;
    LOCKED(o, r.at, (uint64_t)size * t.lanes);
    for (uint32_t i = 0; i < t.lanes; i++) {
        const uint64_t at = r.at + i * size;
        struct lane *l = &ret[i];
        if (UNLIKELY(!o->tags || t.skipped >> i & 1)) {
            *l = lane_free(bytes_get(o->data + at, size), r.vague);
            continue;
        }
        if (!note_read(item, op, &pointer, o, at, size, t.flags))
            return false;
        shadow_get(o, at, size, l);
        if (UNLIKELY(lane_knowledge(l) > ANY_NAN))
            interpret(item, op, l, t.flags);
        const uint32_t open =
            openness(&r, at, size, t.flags & ACCESS_VOLATILE ? LOOSE_READS : LOOSE_CONTENTS);
        if (UNLIKELY(open))
            *l =
                item_explores(item) && lane_is_unset(l) ? lane_free(0, open) : lane_loosen(l, open);
        unset |= lane_is_unset(l);
    }
    if (UNLIKELY(unset) && !(t.flags & ACCESS_AS_IT_IS))
        lanes_read(item, op, ret, t.lanes, o->unset, t.flags & ACCESS_BY_NAME);
    return true;
}

bool memory_load(struct item *item, const struct op *op, const struct lane *pointer,
                 struct transfer t, struct lane *ret)
{
    return load(item, op, pointer, t, ret);
}

static void loosen(struct item *item, const struct object *o, uint64_t at, uint64_t size,
                   uint32_t cause)
{
    item->steps += size >> o->shift;
    item->group->changes += shadow_loosen(o, at, size, cause);
}

/* Another execution may store through the pointer, somewhere else or in our place. */
static void smear(struct item *item, const struct lane *pointer, const struct reached *r,
                  uint64_t size)
{
    const struct object *o = r->object;
    if (!r->vague) {
        loosen(item, o, r->at, size, item->unsure);
        return;
    }
    if (pointer->tag & TAG_ANYWHERE) {
        run_lose(item_run(item), r->vague);
        return;
    }
    const int64_t lo = MAX((int64_t)pointer->integer.lo, 0);
    const int64_t hi = MIN((int64_t)pointer->integer.hi, (int64_t)(o->size - size));
    const uint64_t length = lo <= hi ? (uint64_t)(hi - lo) + size : 0;
    if (!o->is_tracked || length >> o->shift <= (length < o->size ? SMEAR_GRANULES : 0)) {
        loosen(item, o, o->start + o->stride * item->copy + (uint64_t)lo, length, r->vague);
    } else if (!o->storage->smeared) {
        o->storage->smeared = r->vague;
        item->group->changes++;
    }
}

static void hash_change(struct item *item, const struct object *o, uint64_t at, uint32_t size,
                        uint64_t bits)
{
    for (uint32_t i = 0; i < size; i++) {
        const uint64_t place = (uint64_t)(uintptr_t)(o->data + at + i) << 8;
        item->group->hash ^=
            random_mix(place | o->data[at + i]) ^ random_mix(place | (uint8_t)(bits >> 8 * i));
    }
}

static struct lane for_memory(struct item *item, const struct op *op, const struct object *o,
                              const struct lane *l, bool copied, uint32_t open)
{
    struct lane m = open ? lane_loosen(l, open) : *l;
    if (lane_knowledge(&m) == BLANK && o->space == SPACE_GLOBAL)
        m.tag = tag_make(BLANK, BECAUSE(op, KIND_UNINITIALISED, "a struct or array"));
    if (lane_knowledge(&m) == UNSET && o->space == SPACE_GLOBAL) {
        if (!lane_cause(&m))
            m.tag = tag_make(UNSET, BECAUSE(op, KIND_UNINITIALISED, "a 3-vector"));
        m.tag |= copied ? TAG_COPIED : 0;
        o->storage->has_unset = true;
    }
    if (lane_is_pointer(&m) && o->space == SPACE_GLOBAL && !o->storage->pointer_cause)
        o->storage->pointer_cause =
            BECAUSE(op, "address-dependent", "leaves a pointer in a buffer");
    return pointer_for_memory(item_run(item), item->objects, &m);
}

/* Work-items that all store the same in our execution may each store their own in another. */
static struct lane with_others(const struct object *o, uint64_t at, uint32_t size,
                               const struct lane *l)
{
    struct lane there;
    shadow_get(o, at, size, &there);
    if (lane_knowledge(l) >= ADDRESS || lane_knowledge(&there) >= ADDRESS)
        return *l;
    const bool is_real = lane_knowledge(l) == REAL || lane_knowledge(&there) == REAL;
    return lane_join(l, &there, (struct slot_type){ (uint8_t)(8 * size), is_real },
                     lanes_cause(l, &there));
}

HOT bool store(struct item *item, const struct op *op, const struct lane *pointer,
               struct transfer t, const struct lane *lanes)
{
    const uint32_t size = t.width / 8;
    struct reached r;
    if (!reach(item, op, pointer, (uint64_t)size * t.lanes, t.alignment, true, &r))
        return false;
    const struct object *o = r.object;
    if (UNLIKELY(!o->tags || (r.at | size) & ((1u << o->shift) - 1)))
        return plan_for_store(item, o, r.at, size);
    if (UNLIKELY(r.vague || item_explores(item))) {
        smear(item, pointer, &r, (uint64_t)size * t.lanes);
        if (item_explores(item))
            return true;
    }
    const uint32_t open = r.vague ? r.vague : item->care & CARE_UNSURE ? item->unsure : 0;
    LOCKED(o, r.at, (uint64_t)size * t.lanes);
    for (uint32_t i = 0; i < t.lanes; i++) {
        if (UNLIKELY(t.skipped >> i & 1))
            continue;
        const uint64_t at = r.at + i * size;
        const struct lane *l = &lanes[i];
        struct lane changed;
        if (UNLIKELY(open || lane_knowledge(l) > FREE)) {
            changed = for_memory(item, op, o, l, t.lanes > 1 || t.flags & ACCESS_AS_IT_IS, open);
            l = &changed;
        }
        bool shared = false;
        if (!watch(item, op, pointer, o, at, size, true))
            return false;
        if (!o->is_tracked)
            for (uint64_t g = at >> o->shift; g < (at + size) >> o->shift; g++)
                o->storage->cells[CELLS_PLAIN][g] = op->site->access;
        else if (!race_write(item, op, o, at, size,
                             bytes_get(o->data + at, size) == l->bits || lane_is_unset(l), &shared))
            return false;
        if (UNLIKELY(shared)) {
            item_depends(item, DEPENDS_ON_EQUAL_WRITES);
            changed = with_others(o, at, size, l);
            l = &changed;
        }
        if (UNLIKELY(item->care & CARE_HASHING))
            hash_change(item, o, at, size, l->bits);
        shadow_put(o, at, size, l);
    }
    return true;
}

bool memory_store(struct item *item, const struct op *op, const struct lane *pointer,
                  struct transfer t, const struct lane *lanes)
{
    return store(item, op, pointer, t, lanes);
}

/* Atomics that come later must not make the place exact again. */
static void smear_atomic(struct item *item, const struct lane *pointer, const struct reached *r,
                         uint32_t size)
{
    const struct object *o = r->object;
    smear(item, pointer, r, size);
    const bool narrow = !r->vague || pointer->integer.hi - pointer->integer.lo <= SMEAR_GRANULES;
    if (!o->is_tracked || (r->vague && pointer->tag & TAG_ANYWHERE))
        return;
    const int64_t lo = r->vague ? MAX((int64_t)pointer->integer.lo, 0) : (int64_t)pointer->bits;
    const int64_t hi = r->vague ? MIN((int64_t)pointer->integer.hi, (int64_t)(o->size - size)) : lo;
    const uint32_t cause = r->vague ? r->vague : item->unsure;
    if (narrow && lo <= hi) {
        order_loosen(item, o, o->start + (uint64_t)lo, (uint64_t)(hi - lo) + size, LOOSE_CONTENTS,
                     cause, true);
    } else if (!narrow && !o->plan->all_loose) {
        o->plan->all_loose = cause;
        o->plan->has_loose = true;
        item_run(item)->again = true;
    }
}

bool memory_atomic(struct item *item, const struct op *op, const struct lane *pointer,
                   const struct atomic_access *a, struct lane *ret_found)
{
    const uint32_t size = a->width / 8;
    const bool writes = a->class != ATOMIC_READ;
    struct reached r;
    if (!reach(item, op, pointer, size, size, writes, &r))
        return false;
    const struct object *o = r.object;
    if (!o->tags || (r.at | size) & ((1u << o->shift) - 1))
        return plan_for_store(item, o, r.at, size);
    LOCKED(o, r.at, size);
    struct lane found;
    shadow_get(o, r.at, size, &found);
    if (lane_knowledge(&found) > ANY_NAN)
        interpret(item, op, &found, 0);
    if (writes && (r.vague || item->care & (CARE_EXPLORING | CARE_UNSURE)))
        smear_atomic(item, pointer, &r, size);
    if (item_explores(item)) {
        *ret_found = lane_free(found.bits, item->unsure);
        return true;
    }
    if ((a->class != ATOMIC_STORE || a->is_used) && lane_is_unset(&found)) {
        lanes_read(item, op, &found, 1, o->unset, false);
        problem_unset(item_run(item), item, op, &found,
                      writes ? "is changed by an atomic" : "is read by an atomic");
    }

    struct lane stored = writes ? a->update(a->context, &found) : found;
    item->outside_reads++;
    if (!watch(item, op, pointer, o, r.at, size, writes))
        return false;
    if (o->is_tracked) {
        order_atomic(item, op, o, r.at, size, a->class, a->is_used,
                     !stored.tag && !found.tag && stored.bits == found.bits);
        if (!race_atomic(item, op, o, r.at, size, writes, a->ordering.is_narrow))
            return false;
        sync_atomic(item, o->data + r.at, a->ordering, a->reads, writes);
    }
    const uint32_t open = openness(&r, r.at, size, LOOSE_READS);
    *ret_found = open ? lane_loosen(&found, open) : found;
    if (!writes)
        return true;
    const uint32_t lasting =
        item->care & CARE_UNSURE ? item->unsure : openness(&r, r.at, size, LOOSE_CONTENTS);
    stored = for_memory(item, op, o, &stored, false, lasting);
    if (item->care & CARE_HASHING)
        hash_change(item, o, r.at, size, stored.bits);
    shadow_put(o, r.at, size, &stored);
    return true;
}

HOT struct transfer transfer_of(const struct op *op)
{
    return (struct transfer){ op->width, op->lanes, op->variant, (uint16_t)op->x.mask, op->number };
}

/* Most accesses are of one word, for which the same code comes out much shorter. */
HOT struct transfer word_of(const struct op *op)
{
    return (struct transfer){ 32, 1, op->variant, 0, op->number };
}

static const struct op *load_any(const struct op *op, struct item *item)
{
    return memory_load(item, op, slot(item, op->a), transfer_of(op), slot(item, op->to)) ? op + 1
                                                                                         : NULL;
}

COLD const struct op *load_word_fully(const struct op *op, struct item *item)
{
    return load(item, op, slot(item, op->a), word_of(op), slot(item, op->to)) ? op + 1 : NULL;
}

/* The most frequent of all are of a buffer that is only read, and of what is exact in local memory.
 */
static const struct op *load_word(const struct op *op, struct item *item)
{
    struct reached r;
    if (op->variant & (ACCESS_VOLATILE | ACCESS_POINTERS) ||
        !reach_quickly(item, slot(item, op->a), 4, op->number, false, &r))
        return load_word_fully(op, item);
    const struct object *o = r.object;
    if (o->tags) {
        if (o->space != SPACE_LOCAL || item->care & ~CARE_HASHING || o->shift != 2 || r.at & 3 ||
            o->tags[r.at >> 2] || o->storage->smeared || o->plan->has_loose ||
            item_run(item)->ordered)
            return load_word_fully(op, item);
        if (!race_read(item, op, o, r.at, 4))
            return NULL;
    }
    struct lane *to = slot(item, op->to);
    to->bits = bytes_get(o->data + r.at, 4);
    to->tag = EXACT;
    return op + 1;
}

static const struct op *store_any(const struct op *op, struct item *item)
{
    return memory_store(item, op, slot(item, op->a), transfer_of(op), slot(item, op->b)) ? op + 1
                                                                                         : NULL;
}

static const struct op *store_word(const struct op *op, struct item *item)
{
    return store(item, op, slot(item, op->a), word_of(op), slot(item, op->b)) ? op + 1 : NULL;
}

op_fn *memory_op_load(const struct op *op)
{
    return op->width == 32 && op->lanes == 1 ? load_word : load_any;
}

op_fn *memory_op_store(const struct op *op)
{
    return op->width == 32 && op->lanes == 1 ? store_word : store_any;
}
