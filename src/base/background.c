#include "base/background.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>

#include "base/clock.h"
#include "base/log.h"

static void *run(void *argument)
{
    struct background *b = argument;
    stop_inherit(&b->scope);
    b->work(b, b->context);
    return NULL;
}

void background_start(struct background *b, void (*work)(struct background *self, void *context),
                      void *context)
{
    background_start_within(b, stop_current(), work, context);
}

void background_start_within(struct background *b, const struct stop_scope *outer,
                             void (*work)(struct background *self, void *context), void *context)
{
    *b = (struct background){ .work = work,
                              .context = context,
                              .scope.outer = outer,
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .roused = PTHREAD_COND_INITIALIZER,
                              .started = true };
    /* As with memory, no caller could do anything about it. */
    if (pthread_create(&b->thread, NULL, run, b) != 0) {
        log_error("cannot start a thread; raise the limit on processes (ulimit -u, TasksMax)");
        abort();
    }
}

bool background_sleep(struct background *self, uint32_t ms)
{
    const struct timespec until = clock_after(ms);
    pthread_mutex_lock(&self->lock);
    while (!self->awake &&
           pthread_cond_clockwait(&self->roused, &self->lock, CLOCK_MONOTONIC, &until) != ETIMEDOUT)
        continue;
    pthread_mutex_unlock(&self->lock);
    return !stop_requested();
}

void background_rouse(struct background *b)
{
    if (!b->started)
        return;
    pthread_mutex_lock(&b->lock);
    b->awake = true;
    pthread_cond_signal(&b->roused);
    pthread_mutex_unlock(&b->lock);
}

void background_finish(struct background *b)
{
    background_rouse(b);
    if (b->started)
        pthread_join(b->thread, NULL);
    b->started = false;
}

void background_cancel(struct background *b)
{
    b->scope.stopped = true;
    background_finish(b);
}
