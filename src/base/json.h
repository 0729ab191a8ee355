/* jansson refuses text that is not UTF-8, and kernels and logs may hold any bytes. */
#pragma once

#include <jansson.h>

#include "base/buf.h"
#include "base/str.h"

/* A JSON string with stray bytes replaced; null for NULL. */
json_t *json_text(const char *s);
json_t *json_texts(const struct strings *list);
/* The string under `key`, or NULL. `object` may be NULL. */
const char *json_get_text(const json_t *object, const char *key);
/* The integer under `key`, or 0. */
json_int_t json_get_integer(const json_t *object, const char *key);
/* Unix seconds, as in 2026-01-31T12:00:00Z; null if there is no such date. */
json_t *json_time(int64_t seconds);
/* Appends the text. False if there is no value. */
bool json_write(struct buf *out, const json_t *value, size_t flags);

/* Takes one row of a list. The object is used again for the next, with new values. */
typedef void json_row_fn(void *context, json_t *row);
/* Keeps a copy of each in the array that is its context. */
json_row_fn json_append_row;
/* Adds a line to the struct buf that is its context. A long list then needs no tree in memory. */
json_row_fn json_write_row;
/* {"key": [those lines]}, and a newline. The caller frees it. */
char *json_list_text(const char *key, const struct buf *rows);
