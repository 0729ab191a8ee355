/* What the checker must have said of a case before the fuzzer runs it, or trusts what it gave. */
#pragma once

#include "check/check.h"
#include "check/compare.h"
#include "judge/helpers.h"

/* For a case that may never end. */
#define STEPS_TRIED UINT64_C(30000000)

/* Valid, and with nothing in it that would excuse a driver or mar a report. */
bool vetting_is_clean(const struct check *v);
bool vetting_determines(const struct check *v, const struct place *p);
/* Clean, and all that it compares is determined. */
bool vetting_is_telling(const struct check *v, const struct kernel_case *c);
/* Hardware gets only what is shown to end and stay in bounds, as its own compiler sees the source.
 */
bool vetting_lets_run(const struct check *v, const struct driver *d);

/* Whether a run's results are allowed. If they depend on its sub-groups, `v` is made again. */
bool vetting_admits(struct helpers *helpers, const struct driver *d, const struct kernel_case *c,
                    struct check *v, const struct execution *e);
/* Whether the checker gives both the same outputs, in order. */
bool vetting_agrees(const struct check *v, const struct kernel_case *c, const struct check *other_v,
                    const struct kernel_case *other);
