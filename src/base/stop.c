#include "base/stop.h"

#include <signal.h>
#include <stddef.h>

#include "base/clock.h"

static atomic_bool requested;
static _Atomic uint64_t end_ms;
static _Thread_local const struct stop_scope *current;

static bool has_come(uint64_t ms)
{
    return ms && clock_ms() >= ms;
}

bool stop_requested(void)
{
    for (const struct stop_scope *s = current; s; s = s->outer)
        if (s->stopped || has_come(s->end_ms))
            return true;
    return requested || has_come(end_ms);
}

void stop_enter(struct stop_scope *scope)
{
    scope->outer = current;
    current = scope;
}

void stop_leave(const struct stop_scope *scope)
{
    current = scope->outer;
}

const struct stop_scope *stop_current(void)
{
    return current;
}

void stop_inherit(const struct stop_scope *scope)
{
    current = scope;
}

void stop_at(uint64_t ms)
{
    end_ms = ms;
}

bool stop_is_final(void)
{
    return requested;
}

static void on_signal(int number)
{
    (void)number;
    atomic_store(&requested, true);
}

void stop_on_signals(void)
{
    const struct sigaction action = { .sa_handler = on_signal,
                                      .sa_flags = SA_RESETHAND | SA_RESTART };
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}
