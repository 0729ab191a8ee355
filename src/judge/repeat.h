/* A failure counts after it repeats in a fresh worker, and carries its measured rate. */
#pragma once

#include "judge/runs.h"

/* Runs a passing witness until it has `min_runs`, or fails; then that run is its execution. */
void repeat_pass(struct runs *h, struct witness *w);
/* Counts the runs in the witness. NULL if a fresh worker failed alike; else why not, to free. */
char *repeat_failure(struct runs *h, struct witness *w);
