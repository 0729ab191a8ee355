#include "base/stop.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_bool requested;

bool stop_requested(void)
{
    return atomic_load(&requested);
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
