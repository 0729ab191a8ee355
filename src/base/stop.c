#include "base/stop.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

#include "base/clock.h"

static atomic_bool requested;
static _Atomic uint64_t end_ms;

bool stop_requested(void)
{
    const uint64_t end = end_ms;
    return requested || (end && clock_ms() >= end);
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
