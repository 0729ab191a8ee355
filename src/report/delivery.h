/*
 * Sends what the outbox holds. Only the holder of the state lock may. A delivery waits on the
 * network, so give it a thread and a store connection of its own; one thread uses it at a time.
 */
#pragma once

#include "base/buf.h"
#include "base/json.h"
#include "driver/pool.h"
#include "report/tracker.h"
#include "store/store.h"

struct delivery;

/*
 * Makes these the trackers that events are queued for, and queues the open bugs for those that are
 * new. Call it before the first sweep, with no tracker too, and again after a reload. It uses no
 * network. `store` and `trackers` must outlive the result.
 */
int delivery_open(struct store *store, const struct tracker_config *trackers, size_t n_trackers,
                  struct delivery **ret, struct error *error);
void delivery_free(struct delivery *d);
DEFINE_CLEANUP(struct delivery, delivery_free)
#define AUTO_DELIVERY AUTO(delivery_freep) struct delivery

/*
 * A tracker's failure is logged and kept in the outbox, and is no error here. These fail only if
 * the database does, or with -ECANCELED, within a second of a stop request.
 */

/* For --once: tries each pending message once, without waiting out our own back-off. */
int delivery_try_all(struct delivery *d, struct error *error);
/*
 * Sends what is due. *ret_wait_ms is when to call again: never more than a few seconds, because
 * `bugctl approve` and `bugctl outbox retry` make messages due. With nothing due it is one query.
 */
int delivery_send_due(struct delivery *d, uint32_t *ret_wait_ms, struct error *error);

/* These need no lock, and change no database. */

/*
 * What the tracker would be sent next about the bug, or was sent last, without contacting it:
 * {"tracker", "type", "event", "requests": [{"method", "url", "headers", "body"}]}.
 * -ENOENT if the bug has not been opened.
 */
int delivery_preview(struct store *store, const struct tracker_config *tracker, int64_t bug_id,
                     json_t **ret, struct error *error);
/* Tries the tracker's settings, and says in `done` what that showed. */
int delivery_test(const struct tracker_config *tracker, struct buf *done, struct error *error);
/*
 * Refuses a `driver` that neither this machine nor the database knows, since the tracker would hear
 * of none of its bugs. `store` may be NULL.
 */
int delivery_check_drivers(const struct tracker_config *tracker, const struct pool *pool,
                           struct store *store, struct error *error);
