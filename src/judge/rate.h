/* How often a failure shows, and how many runs that calls for. */
#pragma once

#include <stdint.h>

/* A failure with a rate of 30% escapes this many fresh workers once in 300 times. */
#define FRESH_RUNS_MAX 16

struct rate {
    uint32_t runs, failures;
};

/* 1 if one more run fails, 0 if it does not, and negative if it could not be made. */
typedef int (*rate_run_fn)(void *context);

/*
 * Adds runs until the failure has proved steady, for which it takes at most `steady_ms`, or until
 * its rate is known.
 */
void rate_measure(struct rate *rate, rate_run_fn run, void *context, uint32_t steady_ms);
/* The runs after which a failure with this rate has shown, but for one time in twenty. */
uint32_t rate_runs_to_show(struct rate rate);
/* How many passes in a row show that a failure seen at this rate is gone, and not just lucky. */
uint32_t judge_runs_to_clear(uint32_t runs, uint32_t failures);
