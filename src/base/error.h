/*
 * Functions return a negative errno value and describe the failure in a struct error: what failed,
 * where, and what to do. The caller that has the context prints it, once.
 */
#pragma once

#include <errno.h>

#include "base/mem.h"

struct error {
    char message[1024];
};

/* `error` may be NULL. The arguments may include error->message, to put context around it. */
void error_set(struct error *error, const char *format, ...) PRINTF(2, 3);

/* return FAIL(error, EINVAL, "%s:%u: no such key", path, line); */
#define FAIL(error, code, ...)           \
    __extension__({                      \
        const int code_ = (code);        \
        error_set((error), __VA_ARGS__); \
        code_ > 0 ? -code_ : -EIO;       \
    })
