/* Float operations whose result OpenCL lets differ between drivers. */
#pragma once

#include "check/plugin/run.h"

/* NULL if the instruction neither takes nor computes floats. */
const struct inexact *rounding_for(const struct site *site);
/* Before the instruction: flushes its denormal operands, if `wobble` asks for that. */
void rounding_prepare(const struct run *run, const struct site *site);
/* Says `depends rounding` if this result could be another, and under `wobble` makes it one. */
void rounding_follow(struct run *run, struct site *site, struct lanes result);
