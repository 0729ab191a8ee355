/* Snapshots whose reads the layer must not wait for. */
#pragma once

#include "capture/layer/snapshot.h"

/* Takes the snapshot, and sends it once the event is complete. Retains the event. */
void later_send(struct snapshot *s, cl_event reads);
/* Sends those that are ready and still unsent. Never waits for the driver. */
void later_catch_up(void);
