/* Which bugs or outcomes a list shows. */
#pragma once

#include "base/buf.h"
#include "base/json.h"

/* An empty or NULL list, and a 0, let everything through. */
struct filter {
    const struct strings *drivers, *outcomes;
    const struct strings *statuses; /* for bugs */
    const struct strings *verdicts; /* for outcomes */
    int64_t since, until;           /* since <= time < until; of a bug, when it was first seen */
    int64_t id;                     /* of a bug */
    uint32_t limit, offset;
};
