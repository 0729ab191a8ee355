/* Puts a failure into words, and into the JSON that a report carries. */
#pragma once

#include "judge/vote.h"

/* One line. The caller frees it. */
char *evidence_detail(const struct runs *h, const struct execution *e, const struct mismatch *m);
/* The start of what a pass printed, if no expectation shows that; else "". The caller frees it. */
char *evidence_printed(const struct runs *h, const struct execution *e);
json_t *evidence_json(const struct runs *h, const struct witness *w, const struct mismatch *m,
                      const struct result *result);
