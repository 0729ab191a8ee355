/* What must follow an event that the layer must not wait for. */
#pragma once

#include "capture/layer/layer.h"

/* `status` is negative if the command failed. */
typedef void later_fn(void *context, cl_int status);

/* Calls the function once the event is complete; never, if memory runs out. Retains the event. */
void later_call(cl_event event, later_fn *function, void *context);
/* Makes the calls that are due. Never waits for the driver. */
void later_catch_up(void);
