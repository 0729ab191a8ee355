/* Values as OpenCL C source. */
#pragma once

#include "lang/tree.h"

/* `bytes`, or every lane `small` if that is NULL. The caller frees it. */
char *literal_of(const struct type *type, const uint8_t *bytes, uint32_t small);
