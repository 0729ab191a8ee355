/*
 * Allocation and ownership. Sizes that come from input are checked against limits before they get
 * here, so a failed allocation means that the machine is out of memory, and ends the process.
 */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define ARRAY_SIZE(a) (sizeof(a) / sizeof((a)[0]))
#undef MIN
#undef MAX
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* Calls `release` with the variable's address at the end of its scope. */
#define AUTO(release) __attribute__((cleanup(release)))
#define AUTO_FREE AUTO(freep)

/* Defines NAMEp, for AUTO, from a destructor NAME that accepts NULL. */
#define DEFINE_CLEANUP(type, name)       \
    static inline void name##p(type **p) \
    {                                    \
        name(*p);                        \
    }

/* Hands a pointer over, leaving NULL behind. */
#define MOVE(p)                     \
    __extension__({                 \
        __typeof__(p) moved_ = (p); \
        (p) = NULL;                 \
        moved_;                     \
    })

/* Appends a zeroed element to an array that only PUSH has sized, and yields its address. */
#define PUSH(array, count) \
    ((array) = array_grow((array), (count), sizeof *(array)), &(array)[(count)++])

void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xrealloc(void *p, size_t size) __attribute__((returns_nonnull));
/* The copy has a NUL after its last byte. */
void *xmemdup(const void *p, size_t size) __attribute__((returns_nonnull));
/* NULL gives NULL. */
char *xstrdup(const char *s);
char *xasprintf(const char *format, ...) PRINTF(1, 2) __attribute__((returns_nonnull));
void *array_grow(void *array, size_t count, size_t size) __attribute__((returns_nonnull));

static inline void freep(void *p)
{
    free(*(void **)p);
}
