/* Checks a case, and runs it on the drivers that the judge needs to hear. */
#pragma once

#include "judge/witness.h"

/* Checks the case, and runs it on the drivers under test. */
int runs_open(struct helpers *helpers, const struct kernel_case *c,
              const struct judge_options *options, struct runs **ret, struct error *error);
void runs_free(struct runs *h);
DEFINE_CLEANUP(struct runs, runs_free)

/* Runs the case on the other drivers. */
int runs_call_references(struct runs *h, struct error *error);
/* Why the case may not run on that device, or NULL. */
const char *runs_keep_off_hardware(const struct runs *h, const struct witness *w);
/* One more run on the witness's driver. Fails as pool_run does. */
int runs_run(struct runs *h, const struct witness *w, struct job job, struct execution **ret,
             struct error *error);
/*
 * Adds the first driver that refuses the language, and gets the case right in another form. What it
 * gets wrong that way is no fault that it can be held to.
 */
void runs_take_detour(struct runs *h);
