/* Which releases of a driver have a bug. */
#pragma once

#include "blame/subject.h"

/* As releases_search gives them. Fails only on a stop request, or if no worker can be started. */
int versions_find(const struct subject *s, const struct blame_options *options, json_t **ret,
                  struct error *error);
