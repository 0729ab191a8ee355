/* Names the stage and pass that cause a failure, and the versions that have it. */
#pragma once

#include "blame/subject.h"
#include "culprit/culprit.h"

/* Zero is empty. */
struct blame {
    json_t *culprit;      /* as culprit_json gives it */
    json_t *versions;     /* as versions_find does */
    char *before, *after; /* all of the IR that its diff is of; may be NULL */
};

void blame_clear(struct blame *b);
#define AUTO_BLAME AUTO(blame_clear) struct blame

/*
 * Runs the case dozens of times, so not for one that hangs hardware. -EDOM if it does not fail, or
 * may not run on that device.
 */
int blame_case(struct helpers *helpers, const struct kernel_case *c,
               const struct blame_options *options, struct blame *ret, struct error *error);
/* What is known when that could not be done. */
void blame_nothing(const char *why, struct blame *ret);
