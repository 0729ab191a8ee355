/* Makes a case of OpenCL C stand alone, and refuses what only looks like one. */
#pragma once

#include "case/formats/reader.h"

int source_load(struct reader *r, const char *text, struct kernel_case *c);
/* For any language. */
int source_check_size(const struct reader *r, const struct kernel_case *c);
