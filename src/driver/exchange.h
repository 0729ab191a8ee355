/* One job on one worker. */
#pragma once

#include "driver/job.h"
#include "driver/outcome.h"
#include "driver/worker.h"

/* Fails as pool_run does, and the worker is then of no more use. */
int exchange_run(struct worker *w, const struct driver *d, const struct job *job,
                 struct execution **ret, struct error *error);
/* Whether a worker that gave this execution can be trusted with another job. */
bool exchange_left_worker_sound(const struct execution *e);
/* The execution of a job that was not started. Takes `why`. */
struct execution *exchange_skipped(char *why);
