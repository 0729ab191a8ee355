/* Which OpenCL C a driver takes, and the options that it gets: as piglit's runner decides them. */
#pragma once

#include "driver/driver.h"
#include "driver/job.h"

/* The language's part in building: see case/language.h. The options gain -cl-std. */
char *source_refusal(const struct driver *d, const struct kernel_case *c);
char *source_options(const struct driver *d, const struct kernel_case *c);
int source_build(const struct driver *d, const struct kernel_case *c, struct program_code *ret,
                 struct error *error);
