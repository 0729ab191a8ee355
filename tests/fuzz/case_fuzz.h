/*
 * libFuzzer targets for the readers of cases. Each defines fuzz_read; the shared part checks that
 * whatever it accepts can be written and read back. None opens a file.
 */
#pragma once

#include "case/formats/reader.h"

/* Returns 0 if `c` now holds a case. */
int fuzz_read(struct reader *r, const char *text, struct kernel_case *c);
