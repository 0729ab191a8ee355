/* Turns a request away by its target and its headers, before anything is read or done for it. */
#pragma once

#include <microhttpd.h>

#include "http/gate.h"

struct refusal {
    uint32_t status;
    const char *message;
};

/* These give NULL for a request that may go on. `target` is as it was sent, with its query. */
const struct refusal *screen_target(const char *target);
const struct refusal *screen_headers(const struct gate *gate, struct MHD_Connection *connection,
                                     const char *method);
