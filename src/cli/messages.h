/* What the commands about trackers share. */
#pragma once

#include "cli/cli.h"
#include "store/outbox.h"

/* The message names the trackers that there are. */
int cli_tracker(const struct cli *cli, const char *name, const struct tracker_config **ret,
                struct error *error);
/* -ENOENT if it names a message, a bug or a tracker that there is not. */
int cli_check_filter(const struct cli *cli, struct store *store, const struct outbox_filter *filter,
                     struct error *error);
/* As a table, or as {"outbox": [...]}. */
int cli_print_messages(const struct cli *cli, struct store *store,
                       const struct outbox_filter *filter, struct error *error);
/* Makes the messages due, says who will send them, and prints them. */
int cli_retry_messages(const struct cli *cli, struct store *store,
                       const struct outbox_filter *filter, struct error *error);
