/* The outbox: one message for each event and tracker, kept after it is sent. */
#pragma once

#include <stdint.h>

#include "base/error.h"

struct store;

/* Queues an opened, fixed or regressed event. Call it in the transaction that wrote the event. */
int outbox_enqueue(struct store *store, int64_t event_id, struct error *error);
