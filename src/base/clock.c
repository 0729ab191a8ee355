#include "base/clock.h"

#define NS_PER_MS 1000000
#define NS_PER_S 1000000000

uint64_t clock_ms(void)
{
    struct timespec now = { 0 };
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / NS_PER_MS;
}

struct timespec clock_after(uint32_t ms)
{
    struct timespec now = { 0 };
    clock_gettime(CLOCK_MONOTONIC, &now);
    const int64_t ns = now.tv_nsec + (int64_t)ms * NS_PER_MS;
    return (struct timespec){ now.tv_sec + ns / NS_PER_S, ns % NS_PER_S };
}
