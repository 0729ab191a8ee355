/*
 * Places in shared memory whose contents depend on the order of work-items. That shows only when a
 * second one gets there, and by then the first has had an exact value; so the place is noted in the
 * plan, and the launch is run again.
 */
#pragma once

#include "check/engine/run.h"

/* Updates of one class commute with each other, but for the last two. */
enum atomic_class {
    ATOMIC_READ,
    ATOMIC_ADD,
    ATOMIC_MIN,
    ATOMIC_MAX,
    ATOMIC_UNSIGNED_MIN,
    ATOMIC_UNSIGNED_MAX,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_STORE, /* these do if they store the same */
    ATOMIC_OTHER,
};

enum looseness {
    LOOSE_READS = 1,    /* what an atomic finds there is open */
    LOOSE_CONTENTS = 2, /* and so is what it holds in the end */
};

/* The cause, if the place is at least that loose; else 0. */
uint32_t order_looseness(const struct object *o, uint64_t at, uint32_t size, enum looseness least);
void order_loosen(struct item *item, const struct object *o, uint64_t at, uint64_t size,
                  enum looseness looseness, uint32_t cause, bool was_read);

/* Before the access is recorded in its cells. `same` says that it leaves the place as it is. */
void order_atomic(struct item *item, const struct op *op, const struct object *o, uint64_t at,
                  uint32_t size, enum atomic_class class, bool is_used, bool same);
