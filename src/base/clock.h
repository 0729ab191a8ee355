#pragma once

#include <stdint.h>

/* Milliseconds that never go back, for deadlines and durations. */
uint64_t clock_ms(void);
