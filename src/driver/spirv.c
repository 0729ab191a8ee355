#include "driver/spirv.h"

#include "lang/spirv/tools.h"
#include "lang/spirv/translation.h"

#define SCOPE_WORK_GROUP 2
#define SCOPE_SUB_GROUP 3
#define COLLECTIVES "__opencl_c_work_group_collective_functions"
#define GLOBAL_VARIABLES "__opencl_c_program_scope_global_variables"
#define IMAGES "images"
#define SUB_GROUPS "sub-groups"

/* A device needs one of the words. A feature of OpenCL C 3.0 is part of any 2.x. */
static const struct {
    const char *capabilities, *needs;
} capabilities[] = {
    { "Addresses Float16Buffer Int8 Int16 Int64 Kernel Linkage Vector16", "" },
    { "Float16", "cl_khr_fp16" },
    { "Float64", "cl_khr_fp64" },
    { "Int64Atomics", "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics" },
    { "ImageBasic LiteralSampler Sampled1D Image1D SampledBuffer ImageBuffer", IMAGES },
    { "ImageReadWrite", "__opencl_c_read_write_images" },
    { "ImageMipmap", "cl_khr_mipmap_image_writes" },
    { "GenericPointer", "__opencl_c_generic_address_space" },
    { "DeviceEnqueue", "__opencl_c_device_enqueue" },
    { "Pipes", "__opencl_c_pipes" },
    { "Groups", COLLECTIVES " " SUB_GROUPS },
    { "SubgroupDispatch", SUB_GROUPS },
    { "NamedBarrier", "cl_khr_subgroup_named_barrier" },
    { "GroupNonUniform", SUB_GROUPS },
    { "GroupNonUniformVote", "cl_khr_subgroup_non_uniform_vote" },
    { "GroupNonUniformBallot", "cl_khr_subgroup_ballot" },
    { "GroupNonUniformArithmetic", "cl_khr_subgroup_non_uniform_arithmetic" },
    { "GroupNonUniformShuffle", "cl_khr_subgroup_shuffle" },
    { "GroupNonUniformShuffleRelative", "cl_khr_subgroup_shuffle_relative" },
    { "GroupNonUniformClustered", "cl_khr_subgroup_clustered_reduce" },
    { "GroupNonUniformRotateKHR", "cl_khr_subgroup_rotate" },
    { "SubgroupShuffleINTEL SubgroupBufferBlockIOINTEL SubgroupImageBlockIOINTEL",
      "cl_intel_subgroups" },
    { "AtomicFloat16AddEXT AtomicFloat32AddEXT AtomicFloat64AddEXT AtomicFloat16MinMaxEXT "
      "AtomicFloat32MinMaxEXT AtomicFloat64MinMaxEXT",
      "cl_ext_float_atomics" },
    { "DotProduct DotProductInput4x8Bit DotProductInput4x8BitPacked DotProductKHR DotProductInput4x8BitKHR DotProductInput4x8BitPackedKHR", "cl_khr_integer_dot_product" },
    { "ExpectAssumeKHR", "cl_khr_expect_assume" },
    { "BitInstructions", "cl_khr_extended_bit_ops" },
}, extensions[] = {
    { "\"SPV_KHR_no_integer_wrap_decoration\"", "cl_khr_spirv_no_integer_wrap_decoration" },
    { "\"SPV_KHR_linkonce_odr\"", "cl_khr_spirv_linkonce_odr" },
    { "\"SPV_KHR_expect_assume\"", "cl_khr_expect_assume" },
    { "\"SPV_KHR_bit_instructions\"", "cl_khr_extended_bit_ops" },
    { "\"SPV_KHR_integer_dot_product\"", "cl_khr_integer_dot_product" },
    { "\"SPV_KHR_subgroup_rotate\"", "cl_khr_subgroup_rotate" },
    { "\"SPV_INTEL_subgroups\"", "cl_intel_spirv_subgroups" },
};

static bool has_one_of(const struct capabilities *has, const char *needs)
{
    AUTO_STRINGS words = { 0 };
    strings_split(&words, needs, " ");
    bool found = words.count == 0;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        found |= str_has_word(has->extensions, word) || str_has_word(has->features, word) ||
                 (str_starts(word, "__") && has->version / 10 == 2) ||
                 (str_eq(word, IMAGES) && has->images) ||
                 (str_eq(word, SUB_GROUPS) && has->sub_groups);
    }
    return found;
}

/* NULL if OpenCL does not say. */
static const char *needs_of_capability(const char *name)
{
    for (size_t i = 0; i < ARRAY_SIZE(capabilities); i++)
        if (str_has_word(capabilities[i].capabilities, name))
            return capabilities[i].needs;
    return NULL;
}

/* Some features have no capability of their own. */
static const char *needs_of(const struct instruction *i)
{
    if (instruction_is(i, "Capability"))
        return needs_of_capability(instruction_word(i, 0));
    if (instruction_is(i, "Variable") && str_eq(instruction_word(i, 0), "CrossWorkgroup") &&
        !instruction_decoration(i, "BuiltIn"))
        return GLOBAL_VARIABLES;
    if (instruction_is(i, "Decorate") && str_eq(instruction_word(i, 1), "BuiltIn"))
        return strstr(instruction_word(i, 2), "Subgroup") ? SUB_GROUPS : NULL;
    if (!str_starts(i->op, "Group") && !instruction_is(i, "ControlBarrier"))
        return NULL;
    const uint64_t scope = constant_number(instruction_operand(i, 0));
    if (scope == SCOPE_WORK_GROUP)
        return instruction_is(i, "ControlBarrier GroupAsyncCopy GroupWaitEvents") ? NULL
                                                                                  : COLLECTIVES;
    return scope == SCOPE_SUB_GROUP ? SUB_GROUPS : NULL;
}

static char *module_refusal(const struct capabilities *has, const struct module *m)
{
    FOR_INSTRUCTIONS (i, m) {
        const char *needs = needs_of(i);
        if (needs && !has_one_of(has, needs))
            return instruction_is(i, "Capability")
                       ? xasprintf("the device lacks the capability %s", i->words[0])
                       : xasprintf("the device lacks %s", needs);
    }
    if (module_find_op(m, "MemoryModel", has->address_bits == 32 ? "Physical64" : "Physical32"))
        return xasprintf("the module is not for the device's addresses of %u bits",
                         has->address_bits);
    return NULL;
}

char *spirv_refusal(const struct driver *d, const struct kernel_case *c)
{
    const struct capabilities *has = &d->capabilities;
    const uint32_t version = spirv_version(c->source);
    if (!has->spirv)
        return xstrdup("the device takes no SPIR-V");
    if (version > has->spirv)
        return xasprintf("the module is SPIR-V 1.%u, and the device takes up to 1.%u", version % 10,
                         has->spirv % 10);
    if (c->constants.count > 0 && has->version < 22)
        return xstrdup("setting a specialisation constant needs OpenCL 2.2");
    AUTO_ASSEMBLY a;
    assembly_read(c->source, &a);
    return module_refusal(has, &a.module) ?: driver_refuse_uneven_groups(d, c);
}

static bool promises_extension(const struct capabilities *has, const char *name)
{
    for (size_t i = 0; i < ARRAY_SIZE(extensions); i++)
        if (str_eq(extensions[i].capabilities, name))
            return has_one_of(has, extensions[i].needs);
    return false;
}

char *spirv_unpromised(const struct driver *d, const struct module *m)
{
    FOR_INSTRUCTIONS (i, m) {
        const char *name = instruction_word(i, 0);
        if ((instruction_is(i, "Capability") && !needs_of_capability(name)) ||
            (instruction_is(i, "Extension") && !promises_extension(&d->capabilities, name)) ||
            (instruction_is(i, "ExtInstImport") && !str_eq(name, "\"OpenCL.std\"")))
            return xasprintf("needs %s, which the device does not announce", name);
        if (instruction_is(i, "TypeImage") &&
            (!str_eq(instruction_word(i, 2), "0") || !str_eq(instruction_word(i, 4), "0") ||
             (str_eq(instruction_word(i, 1), "3D") && !str_eq(instruction_word(i, 7), "ReadOnly"))))
            return xstrdup("has a kind of image that not every device takes");
    }
    return NULL;
}

bool spirv_has_detour(const struct driver *d)
{
    return !d->capabilities.spirv && !d->hardware &&
           str_has_word(d->capabilities.extensions, "cl_khr_spir");
}

char *spirv_options(const struct driver *d, const struct kernel_case *c)
{
    return spirv_has_detour(d) ? xasprintf("%s -x spir -spir-std=1.2", c->options)
                               : xstrdup(c->options);
}

/* What a driver does with a module that is not valid is undefined, so none gets one. */
int spirv_build(const struct driver *d, const struct kernel_case *c, struct program_code *ret,
                struct error *error)
{
    ret->form = spirv_has_detour(d) ? PROGRAM_BINARY : PROGRAM_IL;
    const int r = spirv_assemble(c->source, &ret->bytes, NULL, error);
    if (r != 0 || ret->form == PROGRAM_IL)
        return r;
    AUTO_ASSEMBLY a;
    assembly_read(c->source, &a);
    AUTO_FREE char *text = spirv_for_translator(&a.module, &c->constants, false);
    buf_truncate(&ret->bytes, 0);
    return spirv_translate(text, SPIR_OF_1_2, &ret->bytes, error);
}
