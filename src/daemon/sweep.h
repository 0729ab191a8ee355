/* Runs the added cases, the kernel folders, and each bug's reduced case. */
#pragma once

#include "daemon/rig.h"

/* Adds the case files of the configured folders, or of the shipped set. */
int sweep_find_files(const struct config *config, struct strings *out, struct error *error);

/*
 * A case runs only on the driver builds for which it has no outcome after `mark`, which comes from
 * outcomes_mark. So a sweep that was cut short resumes, and an old mark runs just what is new.
 */
int sweep_run(struct rig *rig, int64_t mark, struct error *error);
