/* On a CPU, the work-group stage splits a kernel into regions that each run for all work-items. */
#pragma once

#include "blame/subject.h"
#include "culprit/culprit.h"

/* Whether it has a barrier, or a loop, into which a driver may put one. */
bool regions_may_split(const struct subject *s);
/* Whether it passes without barriers that it does not need. If so, notes that. */
bool regions_need_idle_barriers(const struct subject *s, struct culprit *c);
