/* A function that runs beside its caller, within the caller's stop scope. Zero is none. */
#pragma once

#include <pthread.h>

#include "base/stop.h"

struct background {
    void (*work)(struct background *self, void *context);
    void *context;
    struct stop_scope scope;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t roused;
    atomic_bool awake;
    bool started;
};

void background_start(struct background *b, void (*work)(struct background *self, void *context),
                      void *context);
/* The same within another scope, which must outlast it. */
void background_start_within(struct background *b, const struct stop_scope *outer,
                             void (*work)(struct background *self, void *context), void *context);
/* For the work itself. False if it is to stop. */
bool background_sleep(struct background *self, uint32_t ms);
/* Ends its sleeps. */
void background_rouse(struct background *b);
/* The same, and waits for it. */
void background_finish(struct background *b);
/* The same, with a stop request. */
void background_cancel(struct background *b);
