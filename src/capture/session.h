/* Runs the application with the layer, and serves the layer until the application ends. */
#pragma once

#include "capture/recorder.h"

/*
 * The application keeps our descriptors, terminal and process group; with `stdout_is_ours`, its
 * standard output goes to standard error. Signals that would end us are passed on to it, and stay
 * blocked afterwards. *ret_status is as from waitpid.
 */
int session_run(const struct strings *command, bool stdout_is_ours, struct recorder *recorder,
                int *ret_status, struct error *error);
