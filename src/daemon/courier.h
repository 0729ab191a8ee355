/* Delivers the outbox over a database connection of its own, so that no tracker stalls a test. */
#pragma once

#include "daemon/service.h"

struct courier;

/* Registers the trackers, so that events are queued for them from now on. */
int courier_open(struct service *service, struct courier **ret, struct error *error);
void courier_free(struct courier *courier);
DEFINE_CLEANUP(struct courier, courier_free)

/* Until a stop request. It follows reloads, and outlasts a failing database. */
void courier_run(struct courier *courier);
int courier_try_all(struct courier *courier, struct error *error);
