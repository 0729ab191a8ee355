/* The libraries in this process, and what tells one build of each from another. */
#pragma once

#include "base/buf.h"
#include "base/str.h"

void libraries_list(struct strings *paths);
/* Adds HELLO's list of libraries: all but those in `ours`. */
void libraries_describe(const struct strings *ours, struct buf *out);
