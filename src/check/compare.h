/*
 * Compares one output of one launch, a buffer or what was printed, between two sources: the written
 * expectation or an execution. Integers compare exactly and floats by ULP or absolute tolerance.
 */
#pragma once

#include "case/case.h"
#include "driver/outcome.h"

/* One thing that a launch gives back. */
struct place {
    const struct kernel_case *c;
    size_t launch;
    const struct arg *arg; /* NULL: the printed text */
};

/* The caller frees the array. */
struct place *places_list(const struct kernel_case *c, size_t *ret_count);
enum output_kind place_kind(const struct place *p);

/* Contents are the buffer's bytes, or the printed text. These give NULL where there are none. */
const uint8_t *place_expected(const struct place *p);
const uint8_t *place_actual(const struct place *p, const struct execution *e);

/* Padding is always equal. */
bool component_equal(const struct arg *arg, size_t component, const uint8_t *want,
                     const uint8_t *got);
/* Whether the contents are the same within the written tolerance. */
bool place_equal(const struct place *p, const uint8_t *want, const uint8_t *got);
/* Whether both executions have contents for every place of the case, and equal ones. */
bool places_equal(const struct kernel_case *c, const struct execution *a,
                  const struct execution *b);
/* Whether two texts hold the same characters, as interleaved work-items would give. */
bool printed_is_shuffled(const char *want, const char *got);
/* How many representable values lie between two finite floats, the second included. */
uint64_t ulp_distance(enum scalar s, const uint8_t *a, const uint8_t *b);
