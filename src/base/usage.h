/* What another process is doing, from /proc. A process that is gone has used nothing. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Summed over the threads that live now. */
struct usage {
    uint64_t running_ms;
    uint64_t queueing_ms; /* ready to run, with no processor free */
    bool awake;           /* one of them is running or queueing now */
};

/* Of a whole process group, since a driver may sleep while a linker works for it. */
struct usage usage_of_group(pid_t group);
uint64_t usage_resident_bytes(pid_t pid);
/* Of the threads that are not asleep, the one that has run longest; else the main thread. */
pid_t usage_busy_thread(pid_t pid);
