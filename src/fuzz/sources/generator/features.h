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
    FEATURE_COUNT,
};

/* A set of features is a mask of these: FEATURE(LOOPS) | FEATURE(BARRIERS). */
#define FEATURE(name) (UINT64_C(1) << FEATURE_##name)

const char *feature_name(enum feature f);
const char *feature_summary(enum feature f);
/* Adds the features that `names` lists, separated by commas, to *features. */
int features_parse(const char *names, uint64_t *features, struct error *error);
/* What features_parse reads. The caller frees it. */
char *features_text(uint64_t features);

/* The seed's own choice: a few features, so that each gets room and no one bug hides the rest. */
uint64_t generate_features(uint64_t seed);
