/* The features' names, and how often a seed has each. */
#include "fuzz/sources/generator/features.h"

#include "base/buf.h"
#include "base/random.h"
#include "base/str.h"

static const struct {
    const char *name;
    uint32_t percent;
    const char *summary;
    uint64_t parent;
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
    [FEATURE_BARRIERS] = { "barriers", 33, "barriers, also in loops and under uniform branches" },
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
    [FEATURE_IDIOMS] = { "idioms", 35, "saturation, rotation, averages and more, spelled out" },
    [FEATURE_ROUNDING] = { "rounding", 14, "conversions with each rounding mode" },
    [FEATURE_BIT_FIELDS] = { "bit-fields", 15, "the builtins of cl_khr_extended_bit_ops" },
    [FEATURE_DOT_PRODUCTS] = { "dot-products", 10, "the builtins of cl_khr_integer_dot_product" },
    [FEATURE_MATH] = { "math", 14, "inexact arithmetic and the math library" },
    [FEATURE_HALVES] = { "halves", 7, "the same on half; needs cl_khr_fp16" },
    [FEATURE_NESTS] = { "nests", 35, "long loops over arrays, with reductions and inductions" },
    [FEATURE_STRIDES] = { "strides", 25, "strided, gathered and aliased memory, and restrict" },
    [FEATURE_VLOADS] = { "vloads", 15, "vloadn and vstoren, and with rounding those of halves" },
    [FEATURE_IMAGES] = { "images", 8, "2D images and samplers" },
    [FEATURE_READ_WRITE_IMAGES] = { "read-write-images", 40, "with images: read_write ones",
                                    FEATURE(IMAGES) },
    [FEATURE_IDS] = { "ids", 35, "work-item functions in conditions, values and early exits" },
    [FEATURE_DIMENSIONS] = { "dimensions", 30, "2D and 3D ranges, and offsets" },
    [FEATURE_UNEVEN_GROUPS] = { "uneven-groups", 20, "a last work-group that is smaller" },
    [FEATURE_LAUNCHES] = { "launches", 8, "a second launch, also through another kernel" },
    [FEATURE_COLLECTIVES] = { "collectives", 22, "work-group functions" },
    [FEATURE_SUB_GROUPS] = { "sub-groups", 28, "sub-group functions and barriers" },
    [FEATURE_SHUFFLES] = { "sub-group-shuffles", 60, "with sub-groups: shuffles and ballots",
                           FEATURE(SUB_GROUPS) },
    [FEATURE_SUB_GROUP_ARITHMETIC] = { "sub-group-arithmetic", 50,
                                       "with sub-groups: non-uniform and clustered functions",
                                       FEATURE(SUB_GROUPS) },
    [FEATURE_INTEL_SUB_GROUPS] = { "intel-sub-groups", 80,
                                   "with sub-groups: Intel's functions, and a required size",
                                   FEATURE(SUB_GROUPS) },
    [FEATURE_C11_ATOMICS] = { "c11-atomics", 18, "C11 atomics, with orders and scopes" },
    [FEATURE_LONG_ATOMICS] = { "long-atomics", 3, "atomics on 64 bits" },
    [FEATURE_GENERIC] = { "generic", 30, "pointers into any address space" },
    [FEATURE_GLOBALS] = { "globals", 22, "variables at the program's scope" },
    [FEATURE_OPTIONS] = { "options", 0, "a build option, such as -cl-fast-relaxed-math" },
    [FEATURE_OPENCL_C_2] = { "opencl-c-2", 0, "OpenCL C 2.0" },
    [FEATURE_OPENCL_C_3] = { "opencl-c-3", 0, "OpenCL C 3.0" },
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

uint64_t features_settle(uint64_t features)
{
    for (enum feature f = 0; f < FEATURE_COUNT; f++)
        if (known[f].parent & ~features)
            features &= ~(UINT64_C(1) << f);
    if (features & FEATURES_MODERN && !(features & FEATURES_LANGUAGES))
        features |= FEATURE(OPENCL_C_3);
    return features & FEATURE(OPENCL_C_3) ? features & ~FEATURE(OPENCL_C_2) : features;
}

/* Few drivers have 2.0, so few could give a second opinion of it. */
static uint64_t features_of_program(uint64_t seed)
{
    struct random random = { seed / SEEDS_ALIKE * RANDOM_STEP * RANDOM_STEP };
    const uint32_t language = random_below(&random, 20);
    return (language < 5   ? 0
            : language < 9 ? FEATURE(OPENCL_C_3)
                           : FEATURE(OPENCL_C_2)) |
           (random_below(&random, 100) < 12 ? FEATURE(OPTIONS) : 0);
}

uint64_t generate_features(uint64_t seed)
{
    struct random random = { ~seed };
    uint64_t features = features_of_program(seed);
    for (enum feature f = 0; f < FEATURE_COUNT; f++)
        features |= (uint64_t)(random_below(&random, 100) < known[f].percent) << f;
    return features_settle(features & FEATURES_LANGUAGES ? features : features & ~FEATURES_MODERN);
}
