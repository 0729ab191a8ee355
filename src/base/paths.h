/*
 * Finds what is installed with the running program, by that program's own place: in the build tree,
 * under any prefix, under a prefix that has moved, or all in one folder. The caller frees *ret.
 */
#pragma once

#include "base/error.h"

/* A program or library from the libexec folder, such as "clbugd-worker". */
int paths_helper(const char *name, char **ret, struct error *error);
/* A folder of data: "kernels" or "web". */
int paths_data(const char *name, char **ret, struct error *error);
