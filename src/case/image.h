/* The words by which a case names OpenCL's image formats and sampler modes. */
#pragma once

#include "case/case.h"

enum image_property { CHANNEL_ORDER, CHANNEL_TYPE, ADDRESSING_MODE, FILTER_MODE };

/* NULL if a case has no word for that value. */
const char *image_word(enum image_property property, uint32_t value);
/* In either case of letter. */
int image_word_parse(enum image_property property, const char *word, uint32_t *ret);
/* In bytes; 0 for a format that has no words. */
size_t image_pixel_size(const struct image *image);
