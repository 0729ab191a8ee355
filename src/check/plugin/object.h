/*
 * The variables and buffers that a kernel can point to. Oclgrind gives each a buffer of its own,
 * and an address is that buffer's number above an offset.
 */
#pragma once

#include "check/plugin/shadow.h"
#include "check/plugin/shim.h"

/* What OpenCL promises of a buffer's start: the size of long16. */
#define BUFFER_ALIGNMENT 128

enum access_kind { ACCESS_READ, ACCESS_WRITE, ACCESS_ATOMIC, ACCESS_KINDS };

struct object {
    uint8_t *data; /* Oclgrind's; NULL if there is no such object */
    size_t size;
    enum space space;
    uint32_t alignment;
    uint32_t rank;    /* its place in the order of addresses that the kernel sees; 0 for none */
    const char *name; /* may be NULL */
    LLVMTypeRef type; /* what a kernel's parameter says that it holds; may be NULL */
    shadow *shadows;  /* NULL while all are `blank` */
    shadow blank;
    bool is_const;
    bool sealed;  /* const, and its initialiser is over */
    bool marked;  /* global, and given something undefined or a pointer during this launch */
    bool aliased; /* a kernel has it through a restrict pointer, and through another too */
    struct site *pointer_store;            /* the last to give it a pointer */
    struct access *accesses[ACCESS_KINDS]; /* the race detector's */
    uint64_t salt, hash;                   /* its share of the launch's state hash */

    /* Of private objects. */
    uint32_t serial;       /* tells it from those that had its buffer before */
    bool declared;         /* a variable, not one of the compiler's temporaries */
    uint32_t depth, next;  /* its function's frame, and the number of that frame's next object */
    LLVMMetadataRef block; /* NULL if it lives as long as the frame */
};

/* A range of one object. */
struct span {
    struct object *object;
    size_t offset, size;
};

/* The objects of one address space, by number. */
struct objects {
    struct object *items;
    size_t count;
};

static inline uint32_t offset_bits(enum space space)
{
    return space == SPACE_PRIVATE ? 32 : 48;
}

/* An address a little before an object still counts as that object's. */
static inline uint64_t address_number(enum space space, uint64_t address)
{
    return (address + (UINT64_C(1) << (offset_bits(space) - 1))) >> offset_bits(space);
}

static inline int64_t address_offset(enum space space, uint64_t address)
{
    return (int64_t)(address - (address_number(space, address) << offset_bits(space)));
}

/* NULL if there is none. The pointer lasts until the next objects_add. */
static inline struct object *objects_get(const struct objects *objects, uint64_t number)
{
    return number < objects->count && objects->items[number].data ? &objects->items[number] : NULL;
}

struct object *objects_add(struct objects *objects, enum space space, uint64_t address,
                           uint8_t *data, size_t size);
void objects_clear(struct objects *objects);

void object_release(struct object *object);
/* Drops what was learnt in a launch about an object that outlives it. */
void object_forget_launch(struct object *object);
void object_reset(struct object *object, shadow blank);
shadow *object_shadows(struct object *object);
