/* The features' names, and how often a seed has each. */
#include "fuzz/sources/generator/features.h"

#include "base/buf.h"
#include "base/random.h"
#include "base/str.h"

static const struct {
    const char *name;
    uint32_t percent;
    const char *summary;
} known[FEATURE_COUNT] = {
    [FEATURE_NARROW] = { "narrow", 55, "char and short" },
    [FEATURE_LONG] = { "long", 55, "64-bit integers" },
    [FEATURE_VECTORS] = { "vectors", 45, "vectors of 2, 4, 8 and 16 lanes" },
    [FEATURE_VECTOR3] = { "vector3", 20, "vectors of 3 lanes" },
    [FEATURE_SWIZZLES] = { "swizzles", 55, "stores to lanes, halves of vectors, shuffle" },
    [FEATURE_DIVISION] = { "division", 33, "/ and %" },
    [FEATURE_SHIFTS] = { "shifts", 33, "<<, >> and rotate" },
    [FEATURE_BUILTINS] = { "builtins", 45, "integer builtins such as clz, hadd and mul_hi" },
    [FEATURE_SATURATION] = { "saturation", 33, "add_sat, sub_sat and mad_sat" },
    [FEATURE_POPCOUNT] = { "popcount", 12, "popcount; needs OpenCL 1.2" },
    [FEATURE_CONVERSIONS] = { "conversions", 33, "casts and convert_TYPE, also saturating" },
    [FEATURE_REINTERPRET] = { "reinterpret", 20, "as_TYPE" },
    [FEATURE_FLOATS] = { "floats", 18, "exactly rounded operations on float" },
    [FEATURE_DOUBLES] = { "doubles", 6, "the same on double; needs cl_khr_fp64" },
    [FEATURE_STRUCTS] = { "structs", 33, "structs, also nested" },
    [FEATURE_UNIONS] = { "unions", 15, "unions, read through any member" },
    [FEATURE_COPIES] = { "copies", 50, "copies of whole structs and unions" },
    [FEATURE_ARRAYS] = { "arrays", 33, "private arrays" },
    [FEATURE_ZERO_FILL] = { "zero-fill", 20, "initialisers that leave elements to be zeroed" },
    [FEATURE_POINTERS] = { "pointers", 33, "pointers to private variables" },
    [FEATURE_VOLATILE] = { "volatile", 15, "volatile variables" },
    [FEATURE_TABLES] = { "tables", 33, "tables in constant memory" },
    [FEATURE_HELPERS] = { "helpers", 33, "helper functions" },
    [FEATURE_NOINLINE] = { "noinline", 50, "helpers that may not be inlined" },
    [FEATURE_BRANCHES] = { "branches", 75, "if and ?: on values that differ between items" },
    [FEATURE_LOOPS] = { "loops", 70, "loops, also of a length that differs between items" },
    [FEATURE_SWITCHES] = { "switches", 25, "switch, with fall-through" },
    [FEATURE_JUMPS] = { "jumps", 45, "break, continue, goto and early return" },
    [FEATURE_BARRIERS] = { "barriers", 40, "barriers, also in loops and under uniform branches" },
    [FEATURE_LOCAL_MEMORY] = { "local-memory", 20,
                               "values passed between items through local memory" },
    [FEATURE_ATOMICS] = { "atomics", 15, "commutative atomics on global and local memory" },
    [FEATURE_ASYNC_COPIES] = { "async-copies", 8, "async_work_group_copy" },
    [FEATURE_STORED_CONSTANTS] = { "stored-constants", 12,
                                   "constants stored to a buffer and read back" },
    [FEATURE_WIDENING] = { "widening", 20, "products of 32-bit values in 64 bits" },
    [FEATURE_UNROLLED_SUMS] = { "unrolled-sums", 10, "long sums, unrolled by hand" },
    [FEATURE_GUARDED_STORES] = { "guarded-stores", 15,
                                 "stores under a condition that is seldom true" },
    [FEATURE_PRINTF] = { "printf", 6, "printf of scalars and vectors; needs OpenCL 1.2" },
};

const char *feature_name(enum feature f)
{
    return known[f].name;
}

const char *feature_summary(enum feature f)
{
    return known[f].summary;
}

int features_parse(const char *names, uint64_t *features, struct error *error)
{
    AUTO_STRINGS list = { 0 };
    strings_split(&list, names, ", ");
    uint64_t found = 0;
    for (size_t i = 0; i < list.count; i++) {
        enum feature f = 0;
        while (f < FEATURE_COUNT && !str_eq(known[f].name, list.items[i]))
            f++;
        if (f == FEATURE_COUNT)
            return FAIL(error, EINVAL, "no feature is called '%s': see bugctl generate --list",
                        list.items[i]);
        found |= UINT64_C(1) << f;
    }
    *features |= found;
    return 0;
}

char *features_text(uint64_t features)
{
    struct buf text = { 0 };
    for (enum feature f = 0; f < FEATURE_COUNT; f++)
        if (features >> f & 1)
            buf_join(&text, ",", known[f].name);
    return buf_take(&text);
}

uint64_t generate_features(uint64_t seed)
{
    struct random random = { ~seed };
    uint64_t features = 0;
    for (enum feature f = 0; f < FEATURE_COUNT; f++)
        features |= (uint64_t)(random_below(&random, 100) < known[f].percent) << f;
    return features;
}
