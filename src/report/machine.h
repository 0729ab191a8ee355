/* The machine that a driver runs on, as bug trackers' templates ask for it. It has no host name. */
#pragma once

#include "base/json.h"

/*
 * {"os", "kernel", "architecture", "cpu", "cores", "pci": [{"id", "class", "module"}],
 *  "package": null or {"name", "version"}}
 * `package` is the one that owns `library`, which may be NULL. Asking the package manager takes a
 * moment, so keep the answer with the driver build.
 */
json_t *machine_json(const char *library);
