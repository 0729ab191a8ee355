/* clbugd's command line, and what it changes in the configuration. */
#pragma once

#include "base/flags.h"
#include "work/config.h"

/* Returns 1 if the daemon should run; 0 if it has printed the help or the version. */
int options_parse(struct flags *flags, int argc, char *const *argv, struct error *error);
/* Reads the configuration afresh, and lays the command line over it. */
int options_load_config(const struct flags *flags, struct config **ret, struct error *error);
