/* A growing run of bytes. Zero is empty; once written to, `data` ends in a NUL. */
#pragma once

#include <stdarg.h>

#include "base/mem.h"

struct buf {
    char *data;
    size_t length, capacity;
};

void buf_add(struct buf *b, const void *bytes, size_t length);
void buf_adds(struct buf *b, const char *text);
void buf_addc(struct buf *b, char c);
void buf_addf(struct buf *b, const char *format, ...) PRINTF(2, 3);
void buf_addv(struct buf *b, const char *format, va_list args) PRINTF(2, 0);
/* Adds `text`, with `separator` before it unless the buffer is empty. */
void buf_join(struct buf *b, const char *separator, const char *text);
void buf_truncate(struct buf *b, size_t length);
/* Never NULL. */
const char *buf_text(const struct buf *b);
/* The caller frees the result, which is never NULL. Leaves the buffer empty. */
char *buf_take(struct buf *b);
void buf_free(struct buf *b);

#define AUTO_BUF AUTO(buf_free) struct buf
