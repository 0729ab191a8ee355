#pragma once

#include "base/error.h"

/* systemd's StateDirectory=, which does not follow the prefix. */
#define SERVICE_STATE_DIR "/var/lib/clbugd"

/* The configuration file to read without --config; NULL if there is none. The caller frees it. */
char *places_config(void);
/* The path of `name` in the user's home; NULL if there is no home. The caller frees it. */
char *places_in_home(const char *name);
/*
 * `given`, which is --state-dir; if that is NULL, the one that systemd made for us, else the
 * service's if it is readable, else the user's. It may not exist yet. The caller frees it.
 */
int config_state_dir(const char *given, char **ret, struct error *error);
