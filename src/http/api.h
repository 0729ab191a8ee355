/* Everything that is answered from the database: /api/v1, /healthz and /metrics. */
#pragma once

#include "http/request.h"

/* False if the path is none of these. */
bool api_answer(const char *state_dir, const struct request *request, struct reply *reply);
