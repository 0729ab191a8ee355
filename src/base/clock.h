#pragma once

#include <stdint.h>
#include <time.h>

/* Milliseconds that never go back, for deadlines and durations. */
uint64_t clock_ms(void);
/* So long from now on that clock, CLOCK_MONOTONIC, for a timed wait. */
struct timespec clock_after(uint32_t ms);
