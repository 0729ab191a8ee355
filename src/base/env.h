/* The environment of helpers. */
#pragma once

#include "base/str.h"

/*
 * Our own environment without what may be a secret, and then `changes`, which may be NULL, in
 * order: NAME=VALUE sets a variable, and NAME removes it. The result is never empty.
 */
void env_for_helper(const struct strings *changes, struct strings *out);
/* NAME=DIR:DIR, as a helper with another working directory needs it. The caller frees it. */
char *env_with_absolute_paths(const char *setting);
