/* What a case asks of a device, of which a reduced one mostly needs little. */
#pragma once

#include "check/answer.h"
#include "judge/helpers.h"

/* Drops each demand without which `d` could still build it. `v` is a check of its source. */
void demands_trim(struct helpers *helpers, const struct driver *d, const struct check *v,
                  struct kernel_case *c);
