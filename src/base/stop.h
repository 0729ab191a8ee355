/* The request to end the process in good order. Long waits give up with -ECANCELED once it is made.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Makes SIGINT and SIGTERM request a stop. A second such signal ends the process at once. */
void stop_on_signals(void);
bool stop_requested(void);
/* From then on, by clock_ms, a stop counts as requested; 0 takes that back. */
void stop_at(uint64_t ms);
/* Whether a signal has made the request. */
bool stop_is_final(void);
