/*
 * Random kernels that are valid by construction. A case depends on its recipe alone, on every
 * machine. Its outputs are compared between drivers.
 */
#pragma once

#include "case/case.h"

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

enum { GENERATE_MAX_SIZE = 100 };

struct recipe {
    uint64_t seed;
    uint64_t features;
    uint32_t size; /* 1 gives 500 to 2,000 tokens, and 10 ten times as many; 0 is 1 */
};

const char *feature_name(enum feature f);
const char *feature_summary(enum feature f);
/* Adds the features that `names` lists, separated by commas, to *features. */
int features_parse(const char *names, uint64_t *features, struct error *error);
/* What features_parse reads. The caller frees it. */
char *features_text(uint64_t features);

/* The seed's own choice: a few features, so that each gets room and no one bug hides the rest. */
uint64_t generate_features(uint64_t seed);
/* Those that a device cannot run. `version` is that of its OpenCL C; 12 is 1.2. */
uint64_t features_beyond(uint32_t version, const char *extensions);

/* A case with one launch. Its name and its note say how to make it again. */
struct kernel_case *generate_case(const struct recipe *recipe);
/* One program, whose launch `i` is that of recipe `i` alone. The seeds must differ. */
struct kernel_case *generate_batch(const struct recipe *recipes, size_t count);
