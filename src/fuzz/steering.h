/*
 * Keeps one driver's known bugs from masking the rest and from using up the time. A kernel with the
 * traits of one is passed over, the more often the more such kernels have lately wasted. Traits
 * come from reduced cases, and from what the kernels that failed in spite of those have in common.
 * Any number of threads may share one.
 */
#pragma once

#include "fuzz/traits.h"

/* What a failure costs, in kernels that could have been run instead. */
enum waste { WASTE_NONE = 0, WASTE_QUICK = 20, WASTE_SLOW = 100 };

struct steering;

struct steering *steering_new(void);
void steering_free(struct steering *s);
DEFINE_CLEANUP(struct steering, steering_free)

bool steering_knows(struct steering *s, int64_t reproducer);
/* It has no hold on a kernel with any of the settings and options that it is `hidden_by`. */
void steering_add_cause(struct steering *s, int64_t reproducer, const struct traits *traits,
                        const struct traits *hidden_by, enum waste waste);
/* Says what came of a kernel. */
void steering_learn(struct steering *s, const struct traits *traits, enum waste waste);
/* How likely such a kernel should be to run, from 0 to 1. */
double steering_chance(struct steering *s, const struct traits *traits);
