#include "base/mem.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void *checked(void *p)
{
    if (!p) {
        fputs("out of memory\n", stderr);
        abort();
    }
    return p;
}

void *xcalloc(size_t count, size_t size)
{
    return checked(calloc(MAX(count, 1), MAX(size, 1)));
}

void *xrealloc(void *p, size_t size)
{
    return checked(realloc(p, MAX(size, 1)));
}

void *xmemdup(const void *p, size_t size)
{
    char *copy = xrealloc(NULL, size + 1);
    if (size > 0)
        memcpy(copy, p, size);
    copy[size] = '\0';
    return copy;
}

char *xstrdup(const char *s)
{
    return s ? xmemdup(s, strlen(s)) : NULL;
}

char *xasprintf(const char *format, ...)
{
    char *text = NULL;
    va_list args;
    va_start(args, format);
    const int length = vasprintf(&text, format, args);
    va_end(args);
    return checked(length < 0 ? NULL : text);
}

/* The capacity is the power of two at or above the count, so it need not be stored. */
void *array_grow(void *array, size_t count, size_t size)
{
    if (!array || (count & (count - 1)) == 0)
        array = checked(reallocarray(array, MAX(count * 2, 1), size));
    memset((char *)array + count * size, 0, size);
    return array;
}
