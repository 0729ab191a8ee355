/* The state of all drivers at a glance. docs/dashboard.md lists the fields of each answer. */
#pragma once

#include "base/json.h"
#include "store/store.h"

/* {"status": "ok" or "failing", "running": whether a daemon is, "error"} */
int overview_health(struct store *store, json_t **ret, struct error *error);
/* {"drivers"}: each with its newest build, its bugs, and its passes on each recent day. */
int overview_drivers(struct store *store, json_t **ret, struct error *error);
/*
 * {"since", "builds", "bugs", "n_bugs", "outcomes", "n_outcomes"}. A `since` of 0 is the end of the
 * sweep before the last, as the retests that a new build causes come before its sweep.
 */
int overview_changes(struct store *store, int64_t since, json_t **ret, struct error *error);
/* {"stuck"}: the messages that are refused, held or being retried, grouped by their reason. */
int overview_deliveries(struct store *store, json_t **ret, struct error *error);
/* For each kind of figure, rows that hold a "value" and the labels that tell it from the others. */
int overview_figures(struct store *store, json_t **ret, struct error *error);
