/* Writes the lines of protocol.h that accuse the kernel, each once for a kind and place. */
#pragma once

#include "base/mem.h"
#include "check/plugin/run.h"

enum finding_kind {
    PROBLEM_OUT_OF_BOUNDS,
    PROBLEM_MISALIGNED,
    PROBLEM_NULL_POINTER,
    PROBLEM_DEAD_POINTER,
    PROBLEM_INVALID_ACCESS,
    PROBLEM_UNINITIALISED,
    PROBLEM_DATA_RACE,
    PROBLEM_BARRIER_DIVERGENCE,
    PROBLEM_SIGNED_OVERFLOW,
    PROBLEM_DIVISION_BY_ZERO,
    PROBLEM_DIVISION_OVERFLOW,
    PROBLEM_FLOAT_TO_INT,
    PROBLEM_BAD_ARGUMENT,
    PROBLEM_UNDEFINED_CONSTANT,
    PROBLEM_MISSING_RETURN,
    PROBLEM_RECURSION,
    PROBLEM_ENDLESS_LOOP,
    DEPENDS_ADDRESS,
    DEPENDS_ATOMIC_ORDER,
    DEPENDS_UNINITIALISED,
    DEPENDS_ROUNDING,
    GAVE_UP,
    OUT_OF_STEPS,
};

/*
 * `site` may be NULL. The running work-item is named after the text. Stops the launch if what
 * follows such a finding would mean nothing.
 */
void find(struct run *run, enum finding_kind kind, struct site *site, const char *format, ...)
    PRINTF(4, 5);
/* Reports the origin of `s`, if it is undefined. `use` reads like "decides a branch". */
void find_use(struct run *run, struct site *site, shadow s, const char *use);
/* Writes what had to wait for the end of the launch. */
void findings_finish(struct run *run);

struct label {
    char text[96];
};

/* "work-item 5", or "work-item (1, 2)". */
struct label item_label(const struct run *run, uint64_t index);
/* "'tile'", or "private memory". */
struct label object_label(const struct object *object);
/* " in lane 2"; nothing for a scalar. */
struct label lane_label(struct lanes value, uint32_t lane);
