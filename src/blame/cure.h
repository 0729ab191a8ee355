/*
 * Which of a driver's switches cures a failure. That is as much of a culprit as a few runs can
 * tell, and one or two more tell whether another case has it too.
 */
#pragma once

#include "driver/driver.h"
#include "driver/stacks/compiler.h"

#define UNOPTIMISED "-cl-opt-disable"

enum response {
    RESPONSE_CURED, /* it runs to the end, with allowed results */
    RESPONSE_FAILS, /* as it does without the switch */
    RESPONSE_OTHER, /* in another way, or it could not be run */
};

/* Runs the caller's case as the job says, which has no case. Several threads may call it. */
typedef enum response cure_try_fn(void *context, struct job job);

/* It borrows from the driver. Zero holds for any case. */
struct cure {
    const char *cured_by; /* the narrowest option or NAME=VALUE; or NULL */
    const char *survives; /* the widest switch, if that does not cure it; or NULL */
};

/* One run for each switch, `jobs` at a time, until one cures; and one unoptimised. */
struct cure cure_find(const struct driver *d, const struct kernel_case *c, uint32_t jobs,
                      cure_try_fn *attempt, void *context);
/* Whether a case that fails answers the switches as that one did. At most two runs. */
bool cure_holds(const struct cure *cure, cure_try_fn *attempt, void *context);

/* What the stack knows of the switch that cures, which may be nothing. Never NULL. */
const struct stage_switch *cure_switch(const struct driver *d, const struct cure *cure);
/* A job under an option or a NAME=VALUE, in a worker that is kept for the next such. */
struct job cure_job(const char *setting);
