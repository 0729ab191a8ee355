/* Recognises kernels in languages that look like OpenCL C. */
#pragma once

#include "lang/lexer.h"

/* "Metal", "CUDA" or "Brook+", with the token that shows it; NULL if the source may be OpenCL. */
const char *dialect_detect(const struct tokens *t, const char *options, uint32_t *ret_at);
