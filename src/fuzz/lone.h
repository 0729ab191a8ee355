/*
 * A large kernel mostly has some feature that no other driver takes, so a wrong result of it gets
 * no second opinion. That feature is seldom the cause, and a reduction takes it out.
 */
#pragma once

#include "fuzz/round.h"

/* For a round with a target. Returns whether the draw now holds a smaller case, to be judged anew.
 */
bool lone_reduce(const struct round *round, struct draw *d);
