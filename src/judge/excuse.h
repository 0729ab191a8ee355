/* Failures that are no fault of the driver. Each gives the reason, for the caller to free, or NULL.
 */
#pragma once

#include "judge/vote.h"

/* A missing feature or an exceeded limit, which makes the outcome `skip`. */
char *excuse_limit(struct runs *h, const struct witness *w);
/* OpenCL C's part in that: clang takes it for a device with everything, and not for this one. */
char *excuse_missing_feature(struct parser *parser, const struct driver *d,
                             const struct kernel_case *c, const struct check *v);
/* Why the failure of a valid case cannot be settled, and what would settle it. */
char *excuse_doubt(const struct runs *h, const struct witness *w, const struct mismatch *m);
/* The same, for a wrong result that too few opinions oppose. */
char *excuse_votes(const struct runs *h, const struct mismatch *m);
/* For results that only the other reading of its literals allows. Never NULL. */
char *excuse_literals(const struct runs *h, const struct witness *w);
