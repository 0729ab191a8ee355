/*
 * What the checker's two halves say to each other, in frames (base/frame.h). To a PROGRAM the
 * engine answers COMPILED. To each LAUNCH after that it answers with the PARTs of each output, if
 * the launch has proved valid, and then RESULT.
 */
#pragma once

#include <stdint.h>

#define ENGINE_PROGRAM "clbugd-checker"
#define ENGINE_PART_COMPONENTS (1u << 16)
#define ENGINE_MAX_PRINTED (16u << 20)

enum engine_frame {
    /* engine_program; source; each engine_suspect; then clang's arguments to the end */
    ENGINE_PROGRAM_FRAME = 1,
    ENGINE_COMPILED, /* the line of the first error; its text, or "" */
    /* engine_launch; kernel; for each argument: engine_arg, input, padding */
    ENGINE_LAUNCH,
    /*
     * engine_result; each finding: class, line, kind, text; each cause: line, kind, text; what was
     * printed; each traced place: line, column, value, last value; each engine_footprint
     */
    ENGINE_RESULT,
    /*
     * Some components of an output: their bytes; then why, lo and hi, empty if all are exact; then
     * their writers, if those are asked for.
     */
    ENGINE_PART,
    /* engine_program; the bitcode of another compiler. It stands for a PROGRAM. */
    ENGINE_MODULE,
};

/* What a device may do to one floating type. */
enum float_freedom {
    FLOAT_FLUSHES = 1 << 0,      /* denormals may become zero */
    FLOAT_TRUNCATES = 1 << 1,    /* it need not round to nearest */
    FLOAT_FINITE = 1 << 2,       /* infinities and NaNs may be anything */
    FLOAT_NO_SIGN = 1 << 3,      /* the sign of a zero means nothing */
    FLOAT_UNSAFE = 1 << 4,       /* algebra may be used, and builtins have the relaxed bounds */
    FLOAT_ROUGH_MAD = 1 << 5,    /* a product that is added to may be cut short */
    FLOAT_EMBEDDED = 1 << 6,     /* the embedded profile's bounds */
    FLOAT_EXACT_DIVIDE = 1 << 7, /* division and sqrt are correctly rounded */
    FLOAT_UNBOUNDED = 1 << 8,    /* unsafe math, where OpenCL had no bounds for it yet */
};

/* The structures have no padding. */
struct engine_program {
    uint32_t freedom[3]; /* of half, float and double */
    uint32_t uniform_groups, n_suspects;
};

struct engine_range {
    uint32_t line, column, last_line, last_column;
};

/* Two operands whose order is open, and of which one calls a helper that stores. */
struct engine_suspect {
    struct engine_range sides[2];
    uint32_t line;
    /* Where a compound assignment reads its left side, if that is the second; else 0. */
    uint32_t operator_line, operator_column;
};

struct engine_launch {
    uint64_t global[3], local[3], offset[3];
    uint64_t steps, traced_item, only_group;
    uint32_t dimensions, has_local, n_args, sub_group_size, threads;
    uint32_t trace, writers, has_only_group;
    uint32_t stretch;  /* so many times the steps are allowed, if that is seen to be enough */
    uint32_t reversed; /* work-items run, and objects lie, in the opposite order */
};

struct engine_arg {
    uint64_t size, alias_offset;
    uint32_t index, kind, alias_index;
    uint32_t is_output, out_scalar;
    uint32_t width, height, channel_order, channel_type;
    uint32_t normalized, addressing, filter;
    uint32_t access, unused;
};

enum finding_class {
    FINDING_UNDEFINED,
    FINDING_UNSUPPORTED,
    FINDING_TOO_LARGE,
    FINDING_DOUBT,       /* no failure can be blamed */
    FINDING_MAY_STRAY,   /* another allowed execution may leave its buffers */
    FINDING_MAY_NOT_END, /* or loop for ever */
    FINDING_WAITS,       /* work-items wait for each other, which a device need not let end */
    FINDING_UNSPECIFIED, /* a value that no kernel should want, such as x / 0 */
    N_FINDING_CLASSES,
};

/* What a result would be different for, on another device. */
enum dependence {
    DEPENDS_ON_FLOATS = 1 << 0,
    DEPENDS_ON_DENORMALS = 1 << 1,
    DEPENDS_ON_SUB_GROUPS = 1 << 2,
    DEPENDS_ON_EQUAL_WRITES = 1 << 3, /* by the letter of the memory model, a race */
};

struct engine_result {
    uint64_t steps, groups, groups_run, printed_bytes;
    uint32_t depends, has_outputs;
    uint32_t printed_why; /* as for a component */
    uint32_t n_findings, n_causes, n_places;
    uint64_t n_footprints;
};

/* A writer is a work-item's flat index in 32 bits, or this. */
#define NO_WRITER UINT32_MAX

/*
 * The bytes of a buffer argument, from the first that a traced launch used to the last. That of an
 * image starts at 0, and ends at the far corner of a rectangle that holds them all.
 */
struct engine_footprint {
    uint64_t index, start, end;
};

/*
 * What is known of a component is a `why` of 16 bits: a bound in the low two, and above them the
 * number of a cause.
 */
enum bound {
    BOUND_EXACT,
    BOUND_INTEGER, /* its bits lie from lo up to hi, which may wrap */
    BOUND_REAL,    /* as a float of its size, it lies from lo to hi, or is a NaN if they are */
    BOUND_FREE,
};

#define WHY_BOUND_BITS 2
#define WHY_CAUSES_MAX (1u << (16 - WHY_BOUND_BITS))
