/* The parts of the language that a generated kernel may use. */
#pragma once

#include "base/error.h"
#include <stdint.h>

enum feature {
    FEATURE_NARROW,
    FEATURE_LONG,
    FEATURE_VECTORS,
    FEATURE_VECTOR3,
    FEATURE_SWIZZLES,
    FEATURE_DIVISION,
    FEATURE_SHIFTS,
    FEATURE_BUILTINS,
    FEATURE_SATURATION,
    FEATURE_POPCOUNT,
    FEATURE_CONVERSIONS,
    FEATURE_REINTERPRET,
    FEATURE_FLOATS,
    FEATURE_DOUBLES,
    FEATURE_STRUCTS,
    FEATURE_UNIONS,
    FEATURE_COPIES,
    FEATURE_ARRAYS,
    FEATURE_ZERO_FILL,
    FEATURE_POINTERS,
    FEATURE_VOLATILE,
    FEATURE_TABLES,
    FEATURE_HELPERS,
    FEATURE_NOINLINE,
    FEATURE_BRANCHES,
    FEATURE_LOOPS,
    FEATURE_SWITCHES,
    FEATURE_JUMPS,
    FEATURE_BARRIERS,
    FEATURE_LOCAL_MEMORY,
    FEATURE_ATOMICS,
    FEATURE_ASYNC_COPIES,
    FEATURE_STORED_CONSTANTS,
    FEATURE_WIDENING,
    FEATURE_UNROLLED_SUMS,
    FEATURE_GUARDED_STORES,
    FEATURE_PRINTF,
    FEATURE_IDIOMS,
    FEATURE_ROUNDING,
    FEATURE_BIT_FIELDS,
    FEATURE_DOT_PRODUCTS,
    FEATURE_MATH,
    FEATURE_HALVES,
    FEATURE_NESTS,
    FEATURE_STRIDES,
    FEATURE_VLOADS,
    FEATURE_IMAGES,
    FEATURE_READ_WRITE_IMAGES,
    FEATURE_IDS,
    FEATURE_DIMENSIONS,
    FEATURE_UNEVEN_GROUPS,
    FEATURE_LAUNCHES,
    FEATURE_COLLECTIVES,
    FEATURE_SUB_GROUPS,
    FEATURE_SHUFFLES,
    FEATURE_SUB_GROUP_ARITHMETIC,
    FEATURE_INTEL_SUB_GROUPS,
    FEATURE_C11_ATOMICS,
    FEATURE_LONG_ATOMICS,
    FEATURE_GENERIC,
    FEATURE_GLOBALS,
    FEATURE_OPTIONS,
    FEATURE_OPENCL_C_2,
    FEATURE_OPENCL_C_3,
    FEATURE_COUNT,
};

/* A set of features is a mask of these: FEATURE(LOOPS) | FEATURE(BARRIERS). */
#define FEATURE(name) (UINT64_C(1) << FEATURE_##name)
_Static_assert(FEATURE_COUNT <= 64, "a set of features is one word");

#define FEATURES_LANGUAGES (FEATURE(OPENCL_C_2) | FEATURE(OPENCL_C_3))
/* These need one of those languages. */
#define FEATURES_MODERN                                                                           \
    (FEATURE(BIT_FIELDS) | FEATURE(DOT_PRODUCTS) | FEATURE(READ_WRITE_IMAGES) |                   \
     FEATURE(UNEVEN_GROUPS) | FEATURE(COLLECTIVES) | FEATURE(SUB_GROUPS) | FEATURE(C11_ATOMICS) | \
     FEATURE(GENERIC) | FEATURE(GLOBALS))
/* Neighbouring seeds have the same language and options, so that they can share a program. */
#define SEEDS_ALIKE 16

const char *feature_name(enum feature f);
const char *feature_summary(enum feature f);
/* Adds the features that `names` lists, separated by commas, to *features. */
int features_parse(const char *names, uint64_t *features, struct error *error);
/* What features_parse reads. The caller frees it. */
char *features_text(uint64_t features);

/* Drops what means nothing without another feature, and leaves the one language that is needed. */
uint64_t features_settle(uint64_t features);

/* The seed's own choice: a few features, so that each gets room and no one bug hides the rest. */
uint64_t generate_features(uint64_t seed);
