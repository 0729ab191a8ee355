/*
 * Clones and lean builds may lead a driver down other paths. The search takes them on trust, since
 * its first success proves them. Only if that is long in coming is the original tried that way.
 */
#pragma once

#include "base/background.h"
#include "reduce/oracle.h"

/* Waits for that proof, or for too many trials without it, or until `self` is roused. */
bool shortcuts_hide_failure(struct oracle *o, const struct kernel_case *original,
                            struct background *self);
/* Whether candidates share programs, and this one, which fails, does not behind another. */
bool shortcuts_batch_hides(struct oracle *o, const struct candidate *k);
