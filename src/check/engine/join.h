/* What is known of a value that may be either of two. */
#pragma once

#include "check/engine/program.h"

/* It has the bits of `a`, and is unset if that is. `cause` says why it is open which. */
struct lane lane_join(const struct lane *a, const struct lane *b, struct slot_type type,
                      uint32_t cause);
/* Whether the same is known of both. */
bool lanes_alike(const struct lane *a, const struct lane *b);
/* `yes` if the one bit of `condition` is set, else `no`. */
struct lane lane_choose(const struct lane *condition, const struct lane *yes, const struct lane *no,
                        struct slot_type type);
