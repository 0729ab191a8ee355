/*
 * Writes {"key": [row, ...]} a row at a time, byte for byte as jansson would write the whole. A
 * long list then needs no tree, which takes ten times the memory of its text, and most of the time.
 */
#pragma once

#include "base/buf.h"
#include "base/json.h"

struct json_list {
    size_t flags;         /* jansson's, with either JSON_COMPACT or JSON_INDENT */
    struct strings frame; /* the text around the values of a row */
    struct buf text;
};

struct json_list json_list_begin(const char *key, size_t flags);
/* The context is the list. All rows have the same plain keys, and hold no array or object. */
json_row_fn json_list_add;
/* The caller frees the text, which ends in a newline. */
char *json_list_end(struct json_list *list);

void json_list_clear(struct json_list *list);
#define AUTO_JSON_LIST AUTO(json_list_clear) struct json_list
