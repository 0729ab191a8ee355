/*
 * The request to end the process in good order, or one piece of its work. Long waits give up with
 * -ECANCELED once it is made.
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Makes SIGINT and SIGTERM request a stop. A second such signal ends the process at once. */
void stop_on_signals(void);
bool stop_requested(void);
/* From then on, by clock_ms, a stop counts as requested; 0 takes that back. */
void stop_at(uint64_t ms);
/* Whether a signal has made the request. */
bool stop_is_final(void);

/* Work that can be stopped alone, from any thread. The threads that it starts are part of it. */
struct stop_scope {
    atomic_bool stopped;
    uint64_t end_ms; /* 0: none */
    const struct stop_scope *outer;
};

/* For the calling thread. */
void stop_enter(struct stop_scope *scope);
void stop_leave(const struct stop_scope *scope);
const struct stop_scope *stop_current(void);
/* For a new thread, with the scope of the one that started it. */
void stop_inherit(const struct stop_scope *scope);
