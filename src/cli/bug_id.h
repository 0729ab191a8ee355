#pragma once

#include <stdint.h>

#include "base/error.h"

/* Reads an operand such as 12 or #12. */
int cli_bug_id(const char *operand, int64_t *ret, struct error *error);
