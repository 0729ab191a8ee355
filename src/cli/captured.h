/* What `capture` and `triage` both say about a capture. */
#pragma once

#include "base/json.h"
#include "capture/capture.h"

/* Of launches that were left out; or of why there were none. */
void capture_warn_of_misses(const struct capture *c);
/* {"missed", "repeats", "loaded", "status", "signal"} */
json_t *capture_json(const struct capture *c);
