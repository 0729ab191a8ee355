/* The first run of a round's cases, several to a program where builds are dear. */
#pragma once

#include "fuzz/round.h"

/*
 * Runs the valid cases that the target of this number wants, and keeps each one's part of the
 * execution for the judge. Fails as pool_run does.
 */
int first_runs_make(struct round *round, size_t target, struct error *error);
