/* One table serves the reader, the writer and the size of a pixel. */
#include "case/image.h"

#include <CL/cl.h>
#include <strings.h>

static const struct word {
    enum image_property property;
    const char *text;
    uint32_t value;
    uint32_t size; /* of an order, in channels; of a type, in bytes */
    bool packed;   /* that size is of a whole pixel */
} words[] = {
    { CHANNEL_ORDER, "R", CL_R, 1, false },
    { CHANNEL_ORDER, "Rx", CL_Rx, 2, false },
    { CHANNEL_ORDER, "A", CL_A, 1, false },
    { CHANNEL_ORDER, "INTENSITY", CL_INTENSITY, 1, false },
    { CHANNEL_ORDER, "LUMINANCE", CL_LUMINANCE, 1, false },
    { CHANNEL_ORDER, "RG", CL_RG, 2, false },
    { CHANNEL_ORDER, "RGx", CL_RGx, 3, false },
    { CHANNEL_ORDER, "RA", CL_RA, 2, false },
    { CHANNEL_ORDER, "RGB", CL_RGB, 3, false },
    { CHANNEL_ORDER, "RGBX", CL_RGBx, 4, false },
    { CHANNEL_ORDER, "RGBA", CL_RGBA, 4, false },
    { CHANNEL_ORDER, "ARGB", CL_ARGB, 4, false },
    { CHANNEL_ORDER, "BGRA", CL_BGRA, 4, false },
    { CHANNEL_TYPE, "SNORM_INT8", CL_SNORM_INT8, 1, false },
    { CHANNEL_TYPE, "SNORM_INT16", CL_SNORM_INT16, 2, false },
    { CHANNEL_TYPE, "UNORM_INT8", CL_UNORM_INT8, 1, false },
    { CHANNEL_TYPE, "UNORM_INT16", CL_UNORM_INT16, 2, false },
    { CHANNEL_TYPE, "UNORM_SHORT_565", CL_UNORM_SHORT_565, 2, true },
    { CHANNEL_TYPE, "UNORM_SHORT_555", CL_UNORM_SHORT_555, 2, true },
    { CHANNEL_TYPE, "UNORM_INT_101010", CL_UNORM_INT_101010, 4, true },
    { CHANNEL_TYPE, "SIGNED_INT8", CL_SIGNED_INT8, 1, false },
    { CHANNEL_TYPE, "SIGNED_INT16", CL_SIGNED_INT16, 2, false },
    { CHANNEL_TYPE, "SIGNED_INT32", CL_SIGNED_INT32, 4, false },
    { CHANNEL_TYPE, "UNSIGNED_INT8", CL_UNSIGNED_INT8, 1, false },
    { CHANNEL_TYPE, "UNSIGNED_INT16", CL_UNSIGNED_INT16, 2, false },
    { CHANNEL_TYPE, "UNSIGNED_INT32", CL_UNSIGNED_INT32, 4, false },
    { CHANNEL_TYPE, "HALF_FLOAT", CL_HALF_FLOAT, 2, false },
    { CHANNEL_TYPE, "FLOAT", CL_FLOAT, 4, false },
    { ADDRESSING_MODE, "none", CL_ADDRESS_NONE, 0, false },
    { ADDRESSING_MODE, "clamp_to_edge", CL_ADDRESS_CLAMP_TO_EDGE, 0, false },
    { ADDRESSING_MODE, "clamp", CL_ADDRESS_CLAMP, 0, false },
    { ADDRESSING_MODE, "repeat", CL_ADDRESS_REPEAT, 0, false },
    { ADDRESSING_MODE, "mirrored_repeat", CL_ADDRESS_MIRRORED_REPEAT, 0, false },
    { FILTER_MODE, "nearest", CL_FILTER_NEAREST, 0, false },
    { FILTER_MODE, "linear", CL_FILTER_LINEAR, 0, false },
};

static const struct word *find(enum image_property property, uint32_t value)
{
    for (size_t i = 0; i < ARRAY_SIZE(words); i++)
        if (words[i].property == property && words[i].value == value)
            return &words[i];
    return NULL;
}

const char *image_word(enum image_property property, uint32_t value)
{
    const struct word *word = find(property, value);
    return word ? word->text : NULL;
}

int image_word_parse(enum image_property property, const char *word, uint32_t *ret)
{
    for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
        if (words[i].property == property && strcasecmp(words[i].text, word) == 0) {
            *ret = words[i].value;
            return 0;
        }
    }
    return -EINVAL;
}

size_t image_pixel_size(const struct image *image)
{
    const struct word *order = find(CHANNEL_ORDER, image->channel_order);
    const struct word *type = find(CHANNEL_TYPE, image->channel_type);
    if (!order || !type)
        return 0;
    return type->packed ? type->size : (size_t)type->size * order->size;
}
