#include "base/buf.h"

#include <stdio.h>
#include <string.h>

static void reserve(struct buf *b, size_t extra)
{
    if (b->data && b->length + extra < b->capacity)
        return;
    b->capacity = MAX(b->capacity * 2, b->length + extra + 64);
    b->data = xrealloc(b->data, b->capacity);
}

void buf_add(struct buf *b, const void *bytes, size_t length)
{
    reserve(b, length);
    if (length > 0)
        memcpy(b->data + b->length, bytes, length);
    b->length += length;
    b->data[b->length] = '\0';
}

void buf_adds(struct buf *b, const char *text)
{
    buf_add(b, text, strlen(text));
}

void buf_addc(struct buf *b, char c)
{
    buf_add(b, &c, 1);
}

void buf_addv(struct buf *b, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0)
        return;
    reserve(b, (size_t)length);
    vsnprintf(b->data + b->length, (size_t)length + 1, format, args);
    b->length += (size_t)length;
}

void buf_addf(struct buf *b, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    buf_addv(b, format, args);
    va_end(args);
}

void buf_join(struct buf *b, const char *separator, const char *text)
{
    if (b->length > 0)
        buf_adds(b, separator);
    buf_adds(b, text);
}

void buf_truncate(struct buf *b, size_t length)
{
    if (length < b->length) {
        b->length = length;
        b->data[length] = '\0';
    }
}

const char *buf_text(const struct buf *b)
{
    return b->data ? b->data : "";
}

char *buf_take(struct buf *b)
{
    char *text = b->data ? b->data : xstrdup("");
    *b = (struct buf){ 0 };
    return text;
}

void buf_free(struct buf *b)
{
    free(b->data);
    *b = (struct buf){ 0 };
}
