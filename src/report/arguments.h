/* A launch's arguments, short enough to be read beside the kernel. */
#pragma once

#include "base/json.h"
#include "case/case.h"

/* ["uint[64] = 1, 2, 3, ...", "int = 7"], in the order of the kernel's parameters. */
json_t *arguments_json(const struct launch *l);
