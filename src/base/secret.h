/* Secrets stay out of the configuration, which names a file or a systemd credential instead. */
#pragma once

#include "base/error.h"

/*
 * Reads the one of `file` and `credential` that is not NULL, without the white space around it; if
 * both are NULL, so is *ret. The caller frees it. No message repeats what was read.
 */
int secret_read(const char *file, const char *credential, char **ret, struct error *error);
