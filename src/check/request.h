/* What the checker must be told of a source: see driver/checker_protocol.h. */
#pragma once

#include "base/buf.h"
#include "lang/tree.h"

/* Adds what the checker cannot see in the compiled code: which vector operations are signed. */
void request_describe(const struct tree *tree, struct buf *request);
/* The source with as_TYPE spelled out where the checker needs that; NULL if it does nowhere. */
char *request_unmask(const struct tree *tree);
