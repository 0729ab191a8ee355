/* The lines of a [tracker] section. */
#pragma once

#include "report/tracker.h"

/* Messages name the key and the cause; the caller adds the file and the line. */
int tracker_config_set(struct tracker_config *t, const char *key, const char *value,
                       struct error *error);
/* Whether the section is complete. It reads no secret: most users of bugctl may not. */
int tracker_config_check(const struct tracker_config *t, struct error *error);
