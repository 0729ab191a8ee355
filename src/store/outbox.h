/* The outbox: one message for each event and tracker, kept after it is sent. */
#pragma once

#include "base/digest.h"
#include "base/json.h"
#include "store/store.h"

/* Queues an event of a kind below. Call it in the transaction that wrote the event. */
void outbox_enqueue(struct store *store, int64_t event_id);
/*
 * In a transaction, queues what each tracker has missed of this bug, or with 0 of any: the later
 * events if it knows of the bug, and else the last one if the bug is open. Returns how many.
 */
int outbox_catch_up(struct store *store, int64_t bug_id);

/* What the outbox must know of a tracker. */
struct recipient {
    const char *name;
    struct digest place;
    const struct strings *drivers;
    uint32_t daily_cap;
    bool skips_approval;
};

/* Makes these the configured trackers, and queues what each has missed. */
int outbox_register(struct store *store, const struct recipient *recipients, size_t count,
                    struct error *error);

/* The last two only remark on a bug that was filed. */
enum event_kind { EVENT_OPENED, EVENT_FIXED, EVENT_REGRESSED, EVENT_JOINED, EVENT_SPLIT };

static inline bool event_is_remark(enum event_kind kind)
{
    return kind >= EVENT_JOINED;
}

const char *event_kind_name(enum event_kind kind);

struct message {
    int64_t id, bug_id;
    char *uid; /* random, and the same at every attempt */
    char *tracker;
    uint32_t attempts;
    int64_t paused_until;
    enum event_kind kind;
    char *time;            /* of the event, as in 2026-01-31T12:00:00Z */
    char *version, *build; /* of the driver at the event; never NULL */
    char *detail;          /* of the event; may be NULL */
    uint32_t repeats;      /* earlier events of the bug with the same kind and build */
};

void message_clear(struct message *m);
#define AUTO_MESSAGE AUTO(message_clear) struct message

/* The times are Unix seconds. */
struct outbox_cursor {
    int64_t after_id;
    int64_t due_by;      /* by our own back-off */
    int64_t unpaused_by; /* by the service's request */
};

/* The next message that nothing holds. Returns 1, or 0 if there is none. */
int outbox_next(struct store *store, const struct outbox_cursor *cursor, struct message *ret,
                struct error *error);
/* The bug's next message to the tracker, or else its last event as if queued. Returns 1 or 0. */
int outbox_preview(struct store *store, int64_t bug_id, const char *tracker, struct message *ret,
                   struct error *error);
/* [{"issue", "url"}]: those that the bug and its duplicates have in the message's tracker. */
int outbox_issues(struct store *store, const struct message *m, json_t **ret, struct error *error);

/* Counts an attempt before it is made, so that a kill in the middle backs off too. */
int outbox_attempt(struct store *store, const struct message *m, int64_t next_due_at,
                   struct error *error);

enum message_state { MESSAGE_PENDING, MESSAGE_SENT, MESSAGE_REFUSED, MESSAGE_DROPPED };

/* How an attempt ended. */
struct receipt {
    enum message_state state;
    char *detail; /* the strings may be NULL */
    int64_t issue;
    char *url;
    int64_t due_at;       /* if it stays pending */
    int64_t paused_until; /* for the whole tracker; or 0 */
};

void receipt_clear(struct receipt *r);
#define AUTO_RECEIPT AUTO(receipt_clear) struct receipt

int outbox_settle(struct store *store, const struct message *m, const struct receipt *receipt,
                  struct error *error);

/* 0 and NULL let everything through. */
struct outbox_filter {
    int64_t id, bug_id;
    const char *tracker;
    bool unsettled; /* only the pending, held and refused */
};

/*
 * [{"id", "bug", "tracker", "event", "state", "attempts", "queued_at", "next_attempt",
 * "settled_at", "detail", "url"}]. The state is pending, held, sent, refused or dropped.
 */
int outbox_list(struct store *store, const struct outbox_filter *filter, json_t **ret,
                struct error *error);
/*
 * Makes pending and refused messages due now, but none that a later event of its bug has overtaken.
 * Returns how many.
 */
int outbox_retry(struct store *store, const struct outbox_filter *filter, struct error *error);
/* {"pending", "held", "refused", "sent"} */
int outbox_counts(struct store *store, json_t **ret, struct error *error);
