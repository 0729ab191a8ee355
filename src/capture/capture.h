/* Runs an application under the layer, and keeps each of its launches as a case in a folder. */
#pragma once

#include "capture/record.h"

/*
 * Fails only if the command cannot be started or the folder cannot be written. The application
 * keeps our descriptors, terminal and process group, and gets the signals that would end us.
 * Meanwhile no other thread may use a relative path, as includes are read from its directory.
 */
int capture_run(const struct capture_options *options, struct capture *ret, struct error *error);
