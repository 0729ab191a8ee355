/*
 * What follows for a bug from the events of every host that has had it. These run inside the
 * caller's transaction, and queue nothing: outbox_catch_up does that.
 */
#pragma once

#include "store/store.h"

/* The detail of the event that `bugctl reopen` writes. */
#define BY_REOPEN "by bugctl reopen"

/* Makes the bug one that was opened here, if it or a duplicate of it was opened anywhere. */
void history_take_opening(struct store *store, int64_t bug);
/* Gives the bug the status and the times that follow from its own and its duplicates' events. */
void history_settle(struct store *store, int64_t bug);
