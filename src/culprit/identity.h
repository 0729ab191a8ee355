/* The keys and the title of a bug, from its failures and its reduced case. */
#pragma once

#include "case/case.h"
#include "culprit/constructs.h"
#include "culprit/failure.h"
#include "culprit/keys.h"

/* Adds the failure's signature, if it has one. */
void identity_signature_key(const struct failure *f, struct keys *out);
void identity_case_key(const struct failure *f, const struct kernel_case *c, struct keys *out);
/* Whether a case that fails now shows the bug, with these keys, that it showed before. */
bool identity_recurs(const struct failure *now, const struct failure *before,
                     const struct keys *keys, bool on_this_build);

/* What a reduction knows of its result. */
struct reduced_failure {
    const char *driver, *case_name;
    const struct failure *failure;
    const char *summary;     /* of the judge's result; NULL if it was not confirmed */
    const struct tree *tree; /* NULL if clang refuses the source */
    /* Empty unless the reduction ran to its end: before that, the constructs are not all needed. */
    const struct constructs *cause;
};

void identity_keys(const struct reduced_failure *r, struct keys *out);
/* Adds those that follow from these keys and a blame. The JSON may be NULL. */
void identity_blamed_keys(const char *stack, const json_t *summary, const json_t *culprit,
                          const json_t *versions, struct keys *keys);
/* The caller frees it. */
char *identity_title(const struct reduced_failure *r);
/* Adds "constructs", "cause" and "telling" to a reduction's summary. */
void identity_summarise(const struct reduced_failure *r, json_t *summary);
