/* Accesses to shared memory that nothing puts in order. */
#pragma once

#include "check/plugin/run.h"

void race_read(struct run *run, struct site *site, struct span span);
/* Comes before the write, so that one of the value already there can pass. */
void race_write(struct run *run, struct site *site, struct span span, const uint8_t *data);
void race_atomic(struct run *run, struct site *site, struct span span);
