#pragma once

#include "base/frame.h"
#include "driver/worker/device.h"

/* Builds and launches what a JOB frame asks for, and answers. Fails only if the pool is lost. */
int job_run(const struct device *device, struct frame *request);
