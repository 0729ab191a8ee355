/*
 * Files of "[section]" and "key = value" lines. Indentation means nothing, a value ends with its
 * line, and '#' or ';' starts a comment at the start of a line or after a blank. Keys come out in
 * lower case, and values without their quotes.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

struct ini_entry {
    uint32_t line;
    char *key;   /* NULL for a section's heading */
    char *value; /* or the heading, without its brackets */
};

struct ini_file {
    struct ini_entry *entries;
    size_t n_entries;
};

/* In place. For a value inside a value. */
int ini_file_unquote(char *value, struct error *error);
/* Reads yes or no; also true, on and 1, and their opposites, in upper or lower case. */
int ini_file_bool(const char *value, bool *ret, struct error *error);
/* `file` starts as zero, and is to be freed even after a failure. */
int ini_file_read(const char *path, struct ini_file *file, struct error *error);
void ini_file_free(struct ini_file *file);
#define AUTO_INI_FILE AUTO(ini_file_free) struct ini_file
