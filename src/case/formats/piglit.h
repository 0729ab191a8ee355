/* Reads piglit's OpenCL program tests, with our `#@` lines. */
#pragma once

#include <stdbool.h>

/* No platform has this extension, so piglit skips a case that requires it. We do not. */
#define PIGLIT_SKIP_GUARD "cl_clbugd_case"

bool piglit_has_header(const char *text);
