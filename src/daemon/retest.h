/* Runs a bug's cases again, to see whether it is fixed or back. */
#pragma once

#include "daemon/rig.h"

/* Those whose driver has a build that they have not been seen on. */
int retest_due(struct rig *rig, struct error *error);
/* These, whatever is known of them already. */
int retest_on_request(struct rig *rig, const struct ids *bugs, struct error *error);
