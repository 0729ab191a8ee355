/* One launch, on a kernel object and buffers of its own. */
#pragma once

#include "base/frame.h"
#include "driver/worker/state.h"

/* Runs the next launch of `request`, and fills in a LAUNCH frame. False if a call failed. */
bool launch_run(struct program *p, struct frame *request, struct buf *reply);
