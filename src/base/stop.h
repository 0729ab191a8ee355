/* The request to end the process in good order. Long waits give up with -ECANCELED once it is made.
 */
#pragma once

#include <stdbool.h>

/* Makes SIGINT and SIGTERM request a stop. A second such signal ends the process at once. */
void stop_on_signals(void);
bool stop_requested(void);
