/*
 * A kernel and all that it calls, decoded for the interpreter. An op is a function to call, which
 * returns the next op. It names its operands by slot: an offset in bytes from the work-item's own
 * structure, with constants before that and variables and temporaries after it. OpenCL has no
 * recursion, so every function's slots have a fixed place.
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "check/engine/lane.h"
#include "lang/tree.h"
#include "lang/value.h"

#define LANE ((int32_t)sizeof(struct lane))
#define LANES_MAX 16
#define KIND_UNINITIALISED "uninitialised"

struct item;
struct op;

struct reason {
    const char *kind, *text;
};

/* An instruction, as the source has it. */
struct site {
    uint32_t number; /* in the program */
    uint32_t line, column;
    uint32_t block;  /* in the whole program */
    uint32_t loop;   /* the innermost whose turns are counted, from 1; or 0 */
    uint32_t access; /* the type that it takes memory to have (types.h); 0 for any */
    _Atomic uint32_t causes;
    const char *builtin; /* that it calls; or NULL */
};

/* NULL stops the work-item, whose state then says why. */
typedef const struct op *op_fn(const struct op *op, struct item *item);

struct op {
    op_fn *run;
    int32_t to, a, b, c;
    struct site *site;
    uint8_t width;   /* of a lane, in bits */
    uint8_t lanes;   /* how many it moves; or those of the vector of which it computes one */
    uint8_t lane;    /* which one that is */
    uint8_t variant; /* its own to define */
    uint32_t number; /* likewise; of a branch, the steps that it accounts for */
    union {
        uint64_t mask;
        int64_t amount;
        int32_t targets[2]; /* counted in ops from this one */
        const void *data;
    } x, y;
};

/* A value that is passed or returned. */
struct operand {
    int32_t slot;
    uint8_t lanes, width; /* both 0 for void */
    bool is_pointer, is_real;
    /* For a builtin: the type of a lane, or of what a pointer points to. */
    enum scalar scalar;
    uint8_t pointee_lanes;
};

struct slot_type {
    uint8_t width; /* 0: it is the engine's own, and the same on every path */
    bool is_real;
};

struct function {
    char *name;
    uint32_t entry; /* its first op */
    struct operand *parameters;
    size_t n_parameters;
    /* The slots that outlive a block come first. */
    int32_t base;
    struct slot_type *lasting;
    size_t n_lasting;
};

/* A part of a variable's first contents that is more than its bits. */
struct patch {
    uint64_t offset;
    uint32_t size;
    struct lane lane;
};

/* Something that has an address. Number 0 is nothing. */
struct variable {
    struct reason unset; /* its text is the name, in quotes */
    enum address_space space;
    uint64_t size;
    uint32_t alignment;
    uint8_t granule_shift; /* of its smallest member, up to 4 bytes */
    bool is_used, is_constant;
    uint8_t *bytes; /* at program scope; else NULL */
    struct patch *patches;
    size_t n_patches;
};

enum parameter_kind {
    PARAMETER_VALUE,
    PARAMETER_STRUCT, /* by value, which the kernel gets through a pointer */
    PARAMETER_BUFFER,
    PARAMETER_LOCAL,
    PARAMETER_IMAGE,
    PARAMETER_SAMPLER,
    PARAMETER_UNSUPPORTED,
};

struct parameter {
    struct reason unset; /* as a variable's */
    char *type;
    enum parameter_kind kind;
    uint64_t size; /* of a value */
    bool is_constant, is_restrict, is_read_only;
};

struct loop {
    int32_t turns; /* a slot */
    uint32_t outer;
};

/* The tree of types by which a compiler tells accesses apart. Number 0 is none. */
struct access_type {
    char *name;
    struct access_member {
        uint64_t offset;
        uint32_t type;
    } * members; /* a scalar has none */
    size_t n_members;
};

struct access {
    uint32_t base, scalar; /* types */
    uint64_t offset;
};

struct program {
    struct op *ops;
    struct site *sites;
    struct function **functions; /* the kernel first */
    struct variable *variables;  /* those at program scope first */
    struct parameter *parameters;
    struct lane *constants; /* the first is the nearest to the work-item */
    struct loop *loops;
    struct access_type *types;
    struct access *accesses;
    void **owned; /* what ops point to */
    size_t n_ops, n_sites, n_functions, n_variables, n_parameters, n_constants, n_loops, n_types,
        n_accesses, n_owned;
    uint32_t n_blocks, n_samples, line;
    int32_t end;               /* of the slots */
    uint32_t pointer_width;    /* in bits */
    uint64_t required_size[3]; /* of a work-group; 0 if the kernel does not say */
    uint32_t required_sub_group_size;
    bool meets;      /* work-items wait for each other, so each needs slots of its own */
    bool prints;     /* the order of its work-groups shows */
    bool may_order;  /* its atomics may order other accesses */
    bool has_floats; /* it computes with them */
    bool is_module;  /* its integers have no sign */
    bool regroups;   /* some of its sums may be, whatever the options */
    bool has_sub_groups, has_constructors, traces;
};
