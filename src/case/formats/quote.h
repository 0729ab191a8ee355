/* Text in double quotes with C's escapes, as `#@` lines hold it. */
#pragma once

#include "case/formats/reader.h"

/* The result is printable ASCII that neither opens nor closes a comment. */
void quote_write(const char *text, size_t length, struct buf *out);
/* Appends one or more adjacent quoted strings. Text that starts with no quote is taken as it is. */
int quote_read(const struct reader *r, const char *text, struct buf *out);
/* Appends `length` bytes of text with its escapes resolved. */
int quote_unescape(const struct reader *r, const char *text, size_t length, struct buf *out);
