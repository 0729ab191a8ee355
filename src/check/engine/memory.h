/* Accesses to memory, with all their checks. Each returns false if the work-item must stop. */
#pragma once

#include "check/engine/order.h"
#include "check/engine/run.h"
#include "check/engine/sync.h"

enum {
    ACCESS_POINTERS = 1 << 0,
    ACCESS_VOLATILE = 1 << 1,
    ACCESS_BY_NAME = 1 << 2, /* a whole variable, which must have been set */
    ACCESS_AS_IT_IS = 1 << 3 /* it is only copied, so what is blank stays blank */
};

/* Lanes that lie side by side. */
struct transfer {
    uint8_t width, lanes, flags;
    uint16_t skipped; /* a bit for each lane that must be in bounds, but is not touched */
    uint32_t alignment;
};

bool memory_load(struct item *item, const struct op *op, const struct lane *pointer,
                 struct transfer t, struct lane *ret);
bool memory_store(struct item *item, const struct op *op, const struct lane *pointer,
                  struct transfer t, const struct lane *lanes);

struct atomic_access {
    uint32_t width;
    enum atomic_class class;
    struct ordering ordering;
    bool reads, is_used;
    /* What it stores, given what it finds. Not called for a read. */
    struct lane (*update)(const void *context, const struct lane *found);
    const void *context;
};

bool memory_atomic(struct item *item, const struct op *op, const struct lane *pointer,
                   const struct atomic_access *a, struct lane *ret_found);

/* to = *a, and *a = b. The variant holds the flags, the number the alignment, x the skipped. */
op_fn *memory_op_load(const struct op *op);
op_fn *memory_op_store(const struct op *op);
