/* Runs the application with the layer, and serves the layer until the application ends. */
#pragma once

#include "capture/recorder.h"

/* Sets `end` and `status` in the recorder's result. */
int session_run(struct recorder *recorder, struct error *error);
