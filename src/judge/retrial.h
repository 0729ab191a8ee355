/* One case on one driver, checked once, for a caller that runs it in many ways. */
#pragma once

#include "judge/helpers.h"
#include "judge/result.h"

struct retrial;

/* Runs nothing. -EDOM if the case may not run on that device. */
int retrial_open(struct helpers *helpers, const struct kernel_case *c, const struct driver *d,
                 enum provenance provenance, struct retrial **ret, struct error *error);
void retrial_free(struct retrial *r);
DEFINE_CLEANUP(struct retrial, retrial_free)
#define AUTO_RETRIAL AUTO(retrial_freep) struct retrial

/* The case as it is to be run, and its check. */
const struct kernel_case *retrial_case(const struct retrial *r);
const struct check *retrial_check(const struct retrial *r);
/* Takes a plain run, which tells what the device leaves open, such as its sub-group size. */
void retrial_adopt(struct retrial *r, struct execution *e);
/* By the checker's bounds and the case's expectations; no other driver is asked. */
enum outcome retrial_outcome(const struct retrial *r, const struct execution *e);
