/* The state of a launch while it runs: of all threads, of one thread, and of one work-item. */
#pragma once

#include <pthread.h>

#include "base/buf.h"
#include "case/case.h"
#include "check/engine/program.h"
#include "check/wire.h"

#define LIKELY(x) __builtin_expect(!!(x), 1)
#define UNLIKELY(x) __builtin_expect(!!(x), 0)
/* Apart from its caller, which then needs no frame of its own. */
#define COLD static __attribute__((noinline))
#define HOT static inline __attribute__((always_inline))

/* A pointer's `extra` is the number of its object, and above that which of its lives it is in. */
#define OBJECT_BITS 20
#define OBJECT_MASK ((1u << OBJECT_BITS) - 1)
#define LIFE_MASK (UINT32_MAX >> OBJECT_BITS)

/*
 * What earlier passes over the launch have learnt about an object. A pass starts out hopeful, since
 * that is faster, and starts again when a hope fails.
 */
struct plan {
    _Atomic uint8_t granule_shift; /* no store is smaller */
    atomic_bool is_written;        /* a buffer that is only read needs no shadow at all */
    /* For each byte: why the order of work-items decides what it holds. See order.c. */
    _Atomic uint32_t *loose;
    atomic_bool has_loose;
    _Atomic uint32_t latest_cause, all_loose; /* causes; the second when passes do not settle */
};

/* The latest accesses of each kind to a granule; see race.c. */
enum cells { CELLS_PLAIN, CELLS_READS, CELLS_ATOMIC_WRITES, CELLS_ATOMIC_READS, N_CELLS };

/* Bytes, and what is known of them. All but the data is untouched, and so free, until it is used.
 */
struct storage {
    uint8_t *data, *lo, *hi;
    uint32_t *tags, *sums; /* for each granule, as the rest */
    uint64_t *cells[N_CELLS];
    uint8_t *atomics;
    uint16_t *views;                /* only if several arguments overlap in it */
    _Atomic uint32_t smeared;       /* a cause: a store may have gone anywhere in it */
    _Atomic uint32_t pointer_cause; /* if one has been stored in it */
    atomic_bool has_atomics, has_unset;
    _Atomic uint32_t views_used, views_written;
    uint64_t size;
};

struct object {
    uint8_t *data;  /* those of `storage` */
    uint32_t *tags; /* NULL if all of it is exact for good */
    uint64_t size;
    /* Where it starts in its storage. A private one has a copy for each work-item. */
    uint64_t start, stride;
    uint16_t *lives; /* for each copy: a count that is odd while it lives */
    uint32_t alignment;
    uint8_t shift; /* of a granule */
    uint8_t space;
    uint8_t access;  /* an enum buffer_access */
    uint8_t view;    /* from 1, among overlapping arguments */
    bool is_tracked; /* work-items may race on it */
    bool is_locked;  /* and threads too */
    bool is_constant, is_restrict, is_part;
    uint8_t *sealed; /* for each copy of a const variable: it has been initialised */
    uint32_t owner;  /* the object whose storage it is */
    struct storage *storage;
    struct plan *plan;
    const struct reason *unset; /* its text is the name */
    const struct image *image;  /* or NULL */
};

struct finding {
    enum finding_class class;
    const char *kind;
    uint32_t line;
    char *text;
};

/* More time than passes between two accounts of a work-item's steps. */
#define TIME_RESERVE (1u << 17)

/* Where the fields of a cell lie. */
struct cell_layout {
    uint32_t time_shift, item_shift, group_shift;
    uint64_t time_mask;
};

struct sample;
struct sync;

struct run {
    const struct program *program;
    const struct engine_program *settings;
    struct engine_launch launch;
    const struct arg *args;
    uint64_t groups[3], n_groups;
    uint32_t group_size; /* at most */
    struct plan *plans;  /* for each object */
    size_t n_objects;
    /* With either of these there is one thread. */
    bool sets_aside; /* a work-item that waits for another lets that run */
    bool ordered;    /* it follows what release and acquire order */

    /* The rest belongs to one pass. */
    struct object *objects; /* the shared ones; the others are empty */
    struct lane *arguments; /* for each parameter, LANES_MAX */
    uint32_t *locals;       /* the numbers of the objects in local memory */
    size_t n_locals;
    struct cell_layout cell;
    bool parallel;
    atomic_bool stop, again, wants_order, wants_serial;
    _Atomic uint64_t steps, steps_max, next_chunk, groups_run;
    _Atomic uint32_t lost;    /* a cause: nothing is known of any output */
    _Atomic uint32_t depends; /* and in its high half, which findings have been made once */
    struct sync *sync;
    struct buf printed;
    uint64_t printed_bytes;
    uint32_t printed_cause;
    bool *blocks_run;
    struct sample *samples;

    pthread_mutex_t lock; /* guards the findings */
    struct finding *findings;
    size_t n_findings;
};

/* An async copy that has not been waited for. */
struct copy {
    struct lane to, from;
    uint64_t count, size, to_step, from_step; /* elements, and bytes */
    uint64_t event;
};

/* One thread, and the work-group that it is running. */
struct group {
    struct run *run;
    struct object *objects;
    struct item **items; /* one, if work-items never meet */
    uint32_t n_items;
    uint64_t index, id[3];
    uint32_t size[3], count;
    /* Time passes at each barrier. Accesses before these times are ordered before all to come. */
    uint64_t time, fenced[2];
    uint64_t barriers, changes;
    uint64_t hash; /* of the changes to memory, while a loop is watched */
    struct copy *copies;
    size_t n_copies;
    uint64_t steps, groups_run; /* not yet accounted for */
};

enum item_state { ITEM_READY, ITEM_MEETS, ITEM_WAITS, ITEM_DONE };

/* What makes a memory access more than routine. */
enum care {
    CARE_EXPLORING = 1 << 0, /* it follows a path that another execution might take */
    CARE_UNSURE = 1 << 1,    /* it follows ours, which another execution might not take */
    CARE_WATCHING = 1 << 2,
    CARE_HASHING = 1 << 3,
};

struct exploration;
struct watches;
struct recurrence;

struct item {
    struct object *objects;
    const struct op *join; /* where the paths of an uncertain branch meet again */
    uint64_t stamp;        /* it and its time, as in a cell */
    uint64_t steps;        /* not yet accounted for */
    uint32_t copy;         /* of the private objects */
    uint32_t care;
    uint32_t freedom[3];
    uint64_t turns;
    uint32_t depth;
    enum item_state state;
    struct group *group;
    const struct op *next;
    const struct op **calls;
    uint64_t global_id[3];
    uint32_t local_id[3], index;
    uint64_t sub_group_fenced[2];
    uint64_t unfenced_pixels; /* a bit for each hash of one whose write it may not see yet */
    uint64_t outside_reads;   /* of what another work-item may change at any time */
    uint32_t unsure;          /* the cause of that care */
    /* Nodes of the graph in sync.c. */
    uint32_t knows, may_acquire[2], may_release[2];
    struct exploration *exploration;
    struct watches *watches;
    struct recurrence *recurrence;
};

#define FIRST_SLOT ((int32_t)((sizeof(struct item) + 63) / 64 * 64))

HOT struct lane *slot(struct item *item, int32_t offset)
{
    return (struct lane *)((char *)item + offset);
}

HOT uint32_t item_freedom(const struct item *item, uint32_t width)
{
    return item->freedom[width / 32];
}

static inline struct run *item_run(const struct item *item)
{
    return item->group->run;
}

static inline bool item_explores(const struct item *item)
{
    return item->care & CARE_EXPLORING;
}

static inline void item_depends(const struct item *item, enum dependence on)
{
    if (!(item_run(item)->depends & on))
        item_run(item)->depends |= on;
}

/* Which of `fenced` concerns it. */
static inline uint32_t object_fence(const struct object *o)
{
    return o->space == SPACE_LOCAL;
}

/* Interprets from `op` until the work-item stops. */
static inline void item_interpret(struct item *item, const struct op *op)
{
    while (op)
        op = op->run(op, item);
}
