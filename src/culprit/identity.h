/* The keys and the title of a bug, from its reduced case. */
#pragma once

#include "base/json.h"
#include "culprit/constructs.h"
#include "culprit/failure.h"

/* What a reduction knows of its result. */
struct reduced_failure {
    const char *driver, *case_name;
    const struct failure *failure;
    const char *summary;     /* of the judge's result; NULL if it was not confirmed */
    const struct tree *tree; /* NULL if clang refuses the source */
    /* Empty unless the reduction ran to its end: before that, the constructs are not all needed. */
    const struct constructs *cause;
};

/* The keys of the bug. One that another bug of the driver has makes it that bug. */
void identity_keys(const struct reduced_failure *r, struct strings *out);
/* The caller frees it. */
char *identity_title(const struct reduced_failure *r);
/* Adds "constructs" and "cause" to a reduction's summary. */
void identity_summarise(const struct reduced_failure *r, json_t *summary);
