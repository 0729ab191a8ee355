/* For the reducer: which places ran, and the values of the expressions there. */
#pragma once

#include "check/plugin/run.h"

/* Gives a sample to each site whose result is the value of the expression at its place. */
void trace_begin(struct run *run);
void trace_value(const struct run *run, const struct site *site, struct lanes value);
void trace_write(const struct run *run);
