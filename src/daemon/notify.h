/* systemd's notification protocol: one datagram for each message. Without a socket it does nothing.
 */
#pragma once

#include <stdint.h>

#include "base/mem.h"

struct notifier {
    char *socket;
    uint64_t watchdog_ms; /* the time allowed between pings; 0 if there is no watchdog */
};

/* Takes the settings out of the environment, so call it before any thread or child starts. */
struct notifier notifier_from_environment(void);
void notifier_clear(struct notifier *n);
/* Lines such as "READY=1". A failure is logged: the daemon is of use without its manager. */
void notify(const struct notifier *n, const char *format, ...) PRINTF(2, 3);
