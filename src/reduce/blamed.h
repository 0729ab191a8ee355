/* Adds its culprit to a finished reduction. */
#pragma once

#include "reduce/reduce.h"

/*
 * Puts "culprit" and "versions" into the summary, and the culprit into the title and the keys. One
 * that cannot be found is unknown, so this fails only on a stop request.
 */
int reduction_blame(struct helpers *helpers, const struct reduce_options *options,
                    struct reduction *r, struct error *error);
