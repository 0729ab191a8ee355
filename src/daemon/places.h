#pragma once

/* systemd's StateDirectory=, which does not follow the prefix. */
#define SERVICE_STATE_DIR "/var/lib/clbugd"

/* The configuration file to read without --config; NULL if there is none. The caller frees it. */
char *places_config(void);
