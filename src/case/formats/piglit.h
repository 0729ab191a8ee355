/* Reads piglit's OpenCL program tests, with our `#@` lines. */
#pragma once

#include "case/formats/header.h"

/* No platform has this extension, so piglit skips a case that requires it. We do not. */
#define PIGLIT_SKIP_GUARD "cl_clbugd_case"

/* These fill a case from case_new, which the caller frees even after a failure. */

/* Source with the header in a comment, or with none. */
int piglit_read_source(struct reader *r, const char *text, struct kernel_case *c);
/* A .program_test file: all header, and the source in a section or another file. */
int piglit_read_program_test(struct reader *r, const char *text, struct kernel_case *c);
