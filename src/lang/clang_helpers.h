/*
 * The idle processes of one program that links clang. A job takes one or starts one, and gives it
 * back only if it answered soundly, so a crash or a hang costs that job and no other.
 */
#pragma once

#include <pthread.h>

#include "base/child.h"

/* A helper keeps the memory of the largest source that it has seen. */
#define CLANG_KEEP_AFTER_BYTES (256u << 10)

struct clang_helpers {
    const char *program;
    const char *title; /* for messages: "the syntax helper" */
    pthread_mutex_t lock;
    struct child **idle;
    size_t n_idle;
};

/* Starts no process yet. */
void clang_helpers_init(struct clang_helpers *h, const char *program, const char *title);
void clang_helpers_clear(struct clang_helpers *h);
/* Starts one in the background, so that the first job need not wait. */
void clang_helpers_warm(struct clang_helpers *h);
void clang_helpers_rest(struct clang_helpers *h);

int clang_helpers_take(struct clang_helpers *h, struct child **ret, struct error *error);
void clang_helpers_put(struct clang_helpers *h, struct child *helper);
/* Says why sending or receiving has failed with `r`. */
int clang_helpers_explain(const struct clang_helpers *h, struct child *helper, int r,
                          struct error *error);
