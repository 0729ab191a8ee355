/* What each type of tracker provides. Each has a file, and a line in tracker.c's table. */
#pragma once

#include "base/buf.h"
#include "report/client.h"
#include "store/outbox.h"

/* One event of one bug. */
struct notice {
    const struct message *message;
    const json_t *report;
    const json_t *issues; /* as outbox_issues gives them */
};

struct tracker_type {
    const char *name;
    const struct forge *forge; /* NULL unless it keeps issues */
    bool url_is_secret;
    uint32_t daily_cap;
    uint32_t write_gap_ms;
    uint32_t limit_wait_s; /* after a rate limit that names no time */
    /* Errors are those of client_request. On success it may add to the receipt, or drop it. */
    int (*send)(struct client *c, const struct notice *notice, struct receipt *receipt,
                struct error *error);
    /* Shows that the settings work, and opens no issue. Says in `done` what it did. */
    int (*test)(struct client *c, struct buf *done, struct error *error);
};

extern const struct tracker_type tracker_gitea, tracker_github, tracker_gitlab, tracker_slack,
    tracker_webhook;
