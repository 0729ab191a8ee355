/* What a device says of itself, as far as it bears on what a kernel may do or must compute. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The bits of OpenCL's cl_device_fp_config. */
enum float_config {
    FLOAT_DENORMALS = 1 << 0,
    FLOAT_INF_NAN = 1 << 1,
    FLOAT_ROUND_TO_NEAREST = 1 << 2,
    FLOAT_ROUND_TO_ZERO = 1 << 3,
    FLOAT_ROUND_TO_INF = 1 << 4,
    FLOAT_FMA = 1 << 5,
    FLOAT_SOFT = 1 << 6,
    FLOAT_ROUNDED_DIVIDE_SQRT = 1 << 7,
};

/* Sizes are in bytes. 0 where the device lacks the feature, or does not tell. */
struct device_limits {
    uint64_t dimensions, group_size, item_sizes[3], sub_groups;
    uint64_t global_memory, allocation, local_memory;
    uint64_t constant_buffer, global_variable; /* of each one */
    uint64_t parameters;                       /* the size of all of a kernel's arguments */
    uint64_t constant_args, samplers, read_images, write_images, read_write_images;
    uint64_t image_width, image_height; /* in pixels; cases have only 2D images */
    uint64_t printf_buffer;
};

enum { MAX_LANGUAGES = 8 };

/* In versions, 12 is 1.2. */
struct capabilities {
    uint32_t version;                  /* of OpenCL: the lower of the device's and the platform's */
    uint32_t languages[MAX_LANGUAGES]; /* every OpenCL C version, ascending; the rest are 0 */
    uint32_t spirv;                    /* the newest version that it takes; or 0 */
    uint32_t address_bits;
    uint32_t half_config, single_config, double_config; /* of float_config; 0 without the type */
    bool embedded;                                      /* its profile is not the full one */
    bool little_endian;
    bool compiler;
    bool images;
    bool non_uniform_groups;
    bool sub_groups;
    /* Separated by blanks, and never NULL. */
    char *extensions;
    char *features; /* OpenCL C 3.0's macros, such as __opencl_c_int64 */
    struct device_limits limits;
};

static inline bool capabilities_have_language(const struct capabilities *c, uint32_t version)
{
    for (int i = 0; i < MAX_LANGUAGES && c->languages[i]; i++)
        if (c->languages[i] == version)
            return true;
    return false;
}
