/* Lengths of time as people write them: "90", "90s", "15m", "1h30m", "7d". */
#pragma once

#include <stdint.h>

#include "base/error.h"

/* A number with no unit counts seconds. */
int duration_parse(const char *text, uint32_t *ret_seconds, struct error *error);
