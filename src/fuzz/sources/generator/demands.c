/* A case's header states the demands, and driver_refusal alone decides who meets them. */
#include "fuzz/sources/generator/demands.h"

#include "lang/lexer.h"

static const struct demand {
    uint64_t features;
    const char *extensions;
    const char *macros; /* of OpenCL C 3.0 */
    bool has_pragmas;
} demands[] = {
    { FEATURE(DOUBLES), "cl_khr_fp64", .has_pragmas = true },
    { FEATURE(HALVES), "cl_khr_fp16", .has_pragmas = true },
    { FEATURE(LONG_ATOMICS), "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics",
      .has_pragmas = true },
    { FEATURE(BIT_FIELDS), .extensions = "cl_khr_extended_bit_ops" },
    { FEATURE(DOT_PRODUCTS), .extensions = "cl_khr_integer_dot_product",
      .macros = "__opencl_c_integer_dot_product_input_4x8bit" },
    { FEATURE(READ_WRITE_IMAGES),
      .macros = "__opencl_c_read_write_images __opencl_c_atomic_order_acq_rel" },
    { FEATURE(COLLECTIVES), .macros = "__opencl_c_work_group_collective_functions" },
    { FEATURE(SUB_GROUPS), .macros = "__opencl_c_subgroups" },
    { FEATURE(SUB_GROUPS) | FEATURE(OPENCL_C_2), "cl_khr_subgroups", .has_pragmas = true },
    { FEATURE(SHUFFLES), .extensions = "cl_khr_subgroup_shuffle cl_khr_subgroup_ballot" },
    { FEATURE(SUB_GROUP_ARITHMETIC),
      .extensions = "cl_khr_subgroup_extended_types cl_khr_subgroup_non_uniform_vote "
                    "cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_clustered_reduce "
                    "cl_khr_subgroup_shuffle_relative cl_khr_subgroup_rotate" },
    { FEATURE(INTEL_SUB_GROUPS),
      .extensions = "cl_intel_subgroups cl_intel_required_subgroup_size" },
    { FEATURE(C11_ATOMICS), .macros = "__opencl_c_atomic_order_acq_rel "
                                      "__opencl_c_atomic_order_seq_cst "
                                      "__opencl_c_atomic_scope_device" },
    { FEATURE(GENERIC), .macros = "__opencl_c_generic_address_space" },
    { FEATURE(GLOBALS), .macros = "__opencl_c_program_scope_global_variables" },
};

static void add_words(char **list, const char *words)
{
    AUTO_STRINGS all = { 0 };
    strings_split(&all, words, " ");
    for (size_t i = 0; i < all.count; i++) {
        if (str_has_word(*list, all.items[i]))
            continue;
        AUTO_FREE char *before = *list;
        *list = before ? xasprintf("%s %s", before, all.items[i]) : xstrdup(all.items[i]);
    }
}

static void add_pragmas(const char *extensions, struct buf *source)
{
    AUTO_STRINGS names = { 0 };
    strings_split(&names, extensions, " ");
    for (size_t i = 0; i < names.count; i++)
        buf_addf(source, "#pragma OPENCL EXTENSION %s : enable\n", names.items[i]);
}

static uint32_t least_version(uint64_t features)
{
    const uint64_t of_1_2 = FEATURE(POPCOUNT) | FEATURE(PRINTF) | FEATURE(IMAGES);
    return features & FEATURE(OPENCL_C_3)   ? 30
           : features & FEATURE(OPENCL_C_2) ? 20
           : features & of_1_2              ? 12
                                            : 11;
}

void demands_set_source(struct kernel_case *c, const char *text, uint64_t features)
{
    features = features_settle(features);
    AUTO_BUF source = { 0 };
    for (const struct demand *d = demands; d < demands + ARRAY_SIZE(demands); d++) {
        if (d->features & ~features)
            continue;
        add_words(&c->device_extensions, d->extensions);
        add_words(&c->device_features, features & FEATURE(OPENCL_C_3) ? d->macros : NULL);
        add_pragmas(d->has_pragmas ? d->extensions : NULL, &source);
    }
    buf_adds(&source, text);
    case_set_source(c, source_format(buf_text(&source)));
    c->needs_images = features & FEATURE(IMAGES);
    c->clc_version_min = least_version(features);
    if (features & FEATURES_LANGUAGES)
        case_add_options(c, c->clc_version_min == 30 ? "-cl-std=CL3.0" : "-cl-std=CL2.0");
}

struct takers {
    const struct driver *const *drivers;
    size_t count;
};

static bool all_take(struct takers t, uint64_t features)
{
    AUTO_CASE *c = case_new("demands");
    demands_set_source(c, "", features);
    if (features & FEATURE(UNEVEN_GROUPS))
        *PUSH(c->launches, c->n_launches) =
            (struct launch){ .dimensions = 1, .global = { 3 }, .local = { 2 }, .has_local = true };
    AUTO_FREE char *refusal = NULL;
    for (size_t i = 0; !refusal && i < t.count; i++)
        refusal = driver_refusal(t.drivers[i], c);
    return !refusal;
}

/* A feature comes after its parent. */
static uint64_t fit_in(uint64_t language, uint64_t features, struct takers t)
{
    if (language && !all_take(t, language))
        language = 0;
    features &= language ? ~FEATURES_LANGUAGES : ~(FEATURES_LANGUAGES | FEATURES_MODERN);
    if (all_take(t, features | language))
        return features_settle(features | language);
    uint64_t kept = language;
    for (uint64_t feature = 1; feature != 0; feature <<= 1)
        if (features & feature && all_take(t, kept | feature))
            kept |= feature;
    return features_settle(kept);
}

uint64_t demands_fit(uint64_t features, const struct driver *const *drivers, size_t count)
{
    const struct takers t = { drivers, count };
    features = features_settle(features);
    const uint64_t language = features & FEATURES_LANGUAGES;
    const uint64_t own = fit_in(language, features, t);
    if (!language || own == features)
        return own;
    const uint64_t other = fit_in(language ^ FEATURES_LANGUAGES, features, t);
    return __builtin_popcountll(other) > __builtin_popcountll(own) ? other : own;
}
