/* Which releases of a driver have a bug. */
#pragma once

#include "blame/subject.h"

/* {"first_bad", "last_good", "last_bad", "first_fixed"}: versions, or null. */
int versions_find(const struct subject *s, json_t **ret, struct error *error);
