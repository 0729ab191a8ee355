/*
 * The state of one launch. Oclgrind runs one work-group at a time, and in it one work-item at a
 * time, each up to the next barrier.
 */
#pragma once

#include <stdio.h>

#include "base/random.h"
#include "check/plugin/lanes.h"
#include "check/plugin/object.h"
#include "check/plugin/site.h"

/* Where a function was at one turn of a loop, to see whether it gets there again. */
struct checkpoint {
    const struct site *site, *barrier;
    uint64_t state, outside_reads;
    uint64_t turns;
};

struct frame {
    struct site *call; /* NULL for the kernel */
    uint32_t objects;  /* the number of its first object, or 0 */
    bool fell_off;     /* it is returning without a value */
    shadow *result;    /* of the struct that it returns, if any */
    size_t result_size;
    struct checkpoint checkpoint;
};

struct item {
    uint64_t local_id[3], global_id[3]; /* as the kernel sees them */
    uint64_t index;                     /* flat, without the launch's offset */
    shadow *slots;                      /* NULL before it starts and after it ends */
    struct objects objects;
    struct frame *frames;
    size_t n_frames;
    struct site *site;          /* being executed, or else the last executed */
    const struct site *came_by; /* the branch that led to this block */
    const struct site *barrier; /* the last that it waited at */
    bool mid_instruction;
};

struct group {
    uint64_t id[3], size[3]; /* as the kernel sees them */
    struct item *items;
    size_t n_items;
    struct objects objects;
    /* The first work-item to reach the coming barrier, and a hash of the way it took. */
    const struct site *barrier;
    uint64_t barrier_item, barrier_path;
};

/* Barriers cut time into epochs, for each of the two shared memories. */
struct clock {
    uint32_t now, group_start;
};

struct run {
    struct request request;
    struct program program;
    struct range range;
    const char *source;
    struct objects *buffers; /* global memory, which outlives the launch */
    struct group group;
    struct item *item; /* NULL while the group itself acts */
    struct clock global_clock, local_clock;

    uint64_t steps;
    bool stopped;
    uint32_t last_serial;
    uint64_t state;         /* a hash of all memory */
    uint64_t outside_reads; /* atomic and volatile: what another work-item could change */
    bool rounds;            /* `depends rounding` has been said */
    uint64_t wobbles;

    /* Between the events of one instruction. */
    struct span loaded;
    shadow gathered; /* from all that a builtin has read */

    FILE *findings;
    struct finding *said;
    size_t n_said, n_problems;
};

static inline shadow *result_shadows(const struct run *run, const struct site *site)
{
    return run->item->slots + site->result.slot;
}

static inline const shadow *operand_shadows(const struct run *run, const struct operand *operand)
{
    return operand->fixed ? operand->fixed : run->item->slots + operand->slot;
}

/* Undefined, or 0. A scalar answers for every lane. */
static inline shadow lane_shadow(const struct run *run, const struct operand *operand, uint32_t i)
{
    const size_t at = operand->count == 1 ? 0 : (size_t)i * operand->size;
    return shadow_merge(0, operand_shadows(run, operand) + at, operand->size);
}

static inline shadow whole_shadow(const struct run *run, const struct operand *operand)
{
    return shadow_merge(0, operand_shadows(run, operand), operand_bytes(operand));
}

static inline struct lanes operand_value(const struct site *site, uint32_t i)
{
    return shim_value(site->operands[i].value);
}

static inline struct frame *item_frame(const struct item *item)
{
    return &item->frames[item->n_frames - 1];
}

static inline uint64_t hash_add(uint64_t hash, uint64_t word)
{
    return random_mix(hash * RANDOM_STEP + word + 1);
}
