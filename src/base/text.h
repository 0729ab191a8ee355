/* Text files as people save them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

/*
 * Reads UTF-8, UTF-16 or Windows-1252, with any line ends. The result is UTF-8 with LF, no byte
 * order mark and plain blanks; the caller frees it. More than `limit` bytes is -EFBIG, and a file
 * that is not text is -EILSEQ.
 */
int text_read(const char *path, size_t limit, char **ret, struct error *error);

/* Whether it starts with the byte order mark of UTF-8 or UTF-16. */
bool text_is_marked(const char *bytes);

uint32_t text_count_newlines(const char *text, size_t length);
