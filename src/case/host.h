/* Host programs, which people give where a kernel is wanted. Each refusal names the way on. */
#pragma once

#include "case/formats/reader.h"

/* Refuses a compiled program. */
int host_refuse_binary(const struct reader *r);
/* Refuses the source of one, whether its kernels are in strings or in other files. */
int host_refuse_source(const struct reader *r, const char *text);
