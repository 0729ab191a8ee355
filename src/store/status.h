/* The state of the service at a glance. */
#pragma once

#include "base/json.h"
#include "store/store.h"

/* What the daemon is doing now: {"state", "line", "pid", and that state's own fields}. */
int status_set_activity(struct store *store, const json_t *activity, struct error *error);
int status_add_sweep(struct store *store, int64_t started_at, size_t n_cases, struct error *error);

/*
 * {"running", "activity": null or as above with "at", "last_sweep": null or {"started_at",
 *  "ended_at", "cases"}, "drivers": [{"name", "version", "present", "since", "open_bugs"}],
 *  "bugs": {status: count}, "awaiting_approval": count,
 *  "verdicts": {verdict: count}, of the newest outcomes on the present builds, other than "ok",
 *  "unreadable": [{"path", "message", "at"}], "suspect": [{"id", "name"}], "in_hand": the same,
 *  "outbox": as outbox_counts gives it}
 */
int status_load(struct store *store, json_t **ret, struct error *error);
