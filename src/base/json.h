/* jansson refuses text that is not UTF-8, and kernels and logs may hold any bytes. */
#pragma once

#include <jansson.h>

#include "base/str.h"

/* A JSON string with stray bytes replaced; null for NULL. */
json_t *json_text(const char *s);
json_t *json_texts(const struct strings *list);
/* The string under `key`, or NULL. `object` may be NULL. */
const char *json_get_text(const json_t *object, const char *key);
