/* The commit of a driver's source that brought a bug, or that fixed it. */
#pragma once

#include "versions/trial.h"

struct bisect_plan {
    struct sighting sighting;
    const struct driver_config *section; /* that configures the bug's driver; may be NULL */
    const char *repo, *good, *bad;
    const char *build; /* for the shell, in `repo` */
    const char *icd;   /* what that makes; if relative, in `repo`, or else where we are */
};

/*
 * {"seeks": "first_bad" or "first_fixed", "first_bad", "last_good", "first_fixed",
 *  "candidates": [{"commit", "subject"}], "steps": [{"commit", "subject", "result", "detail"}]}
 * It seeks the fix if `bad` is an ancestor of `good`. The three are commits or null; the one that
 * it seeks is null if skipped commits leave several candidates. `helpers` is as for trial_run.
 */
int bisect_run(struct helpers *helpers, const struct bisect_plan *plan, json_t **ret,
               struct error *error);
