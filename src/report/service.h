/* The types of tracker. Each has a file, and a line in section.c's table. */
#pragma once

#include "report/client.h"
#include "store/outbox.h"

/* One event of one bug. */
struct notice {
    const struct message *message;
    const json_t *report;
    const json_t *issues; /* as outbox_issues gives them */
};

extern const struct tracker_type tracker_gitea, tracker_github, tracker_gitlab, tracker_slack,
    tracker_webhook;
