#pragma once

/* systemd's StateDirectory=, which does not follow the prefix. */
#define SERVICE_STATE_DIR "/var/lib/clbugd"

/* The configuration file to read without --config; NULL if there is none. The caller frees it. */
char *places_config(void);
/* The path of `name` in the user's home; NULL if there is no home. The caller frees it. */
char *places_in_home(const char *name);
