/* The answer to a launch, as wire.h has it. */
#pragma once

#include "check/engine/run.h"

int reply_send(const struct run *run, bool with_outputs);
