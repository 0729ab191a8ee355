/* Adds its culprit to a finished reduction. */
#pragma once

#include "reduce/reduce.h"

/*
 * Puts "culprit", "versions" and "blame_seconds" into the summary, and the culprit into the title
 * and the keys. A stop request leaves all as it was.
 */
void reduction_blame(struct helpers *helpers, const struct kernel_case *original,
                     const struct reduce_options *options, struct reduction *r);
