/*
 * Walks the outbox in order, and hands each message that is due to its tracker. All that must
 * survive a kill is in the database; what is kept here only spares a slow tracker more requests.
 */
#include "report/delivery.h"

#include <inttypes.h>
#include <openssl/rand.h>
#include <time.h>

#include "base/log.h"
#include "base/stop.h"
#include "report/report.h"
#include "report/service.h"
#include "store/builds.h"

enum {
    FIRST_RETRY_S = 5,
    LONGEST_RETRY_S = 3600,
    POLL_MS = 1000,
    /* For a single pass: the longest pause that it sits out, and when it gives up on a tracker. */
    PATIENCE_S = 10,
    MAX_STALLS = 3,
};

struct channel {
    struct client client;
    uint32_t stalls;       /* time-outs and rate limits in a row */
    int64_t resting_until; /* after one of those */
};

struct delivery {
    struct store *store;
    struct channel *channels;
    size_t n_channels;
};

static struct recipient recipient_of(const struct tracker_config *t)
{
    AUTO_FREE char *place =
        xasprintf("%s %s %s", t->type->name, t->url ? t->url : "", t->project ? t->project : "");
    return (struct recipient){
        .name = t->name,
        .place = digest_of(place, strlen(place)),
        .drivers = &t->drivers,
        .daily_cap = t->daily_cap ? t->daily_cap : t->type->daily_cap,
        .skips_approval = t->skips_approval,
    };
}

int delivery_open(struct store *store, const struct tracker_config *trackers, size_t n_trackers,
                  struct delivery **ret, struct error *error)
{
    AUTO_DELIVERY *d = xcalloc(1, sizeof *d);
    d->store = store;
    AUTO_FREE struct recipient *recipients = xcalloc(n_trackers, sizeof *recipients);
    for (size_t i = 0; i < n_trackers; i++) {
        PUSH(d->channels, d->n_channels)->client.config = &trackers[i];
        recipients[i] = recipient_of(&trackers[i]);
    }
    const int r = outbox_register(store, recipients, n_trackers, error);
    if (r < 0)
        return r;
    *ret = MOVE(d);
    return 0;
}

void delivery_free(struct delivery *d)
{
    if (d)
        free(d->channels);
    free(d);
}

/* A second more than asked, because the clock counts whole ones. */
static int64_t after(uint32_t seconds)
{
    return (int64_t)time(NULL) + seconds + 1;
}

/* Doubles, plus up to a quarter so that machines that failed together do not return together. */
static int64_t next_attempt(const struct message *m)
{
    const uint32_t delay = MIN((uint32_t)FIRST_RETRY_S << MIN(m->attempts, 16), LONGEST_RETRY_S);
    uint8_t jitter;
    if (RAND_bytes(&jitter, 1) != 1)
        jitter = 0;
    return after(delay + delay * jitter / 1024);
}

/* A message with the report and the issues that go with it. */
struct parcel {
    json_t *report, *issues;
};

static void parcel_clear(struct parcel *p)
{
    json_decref(p->report);
    json_decref(p->issues);
}

static int parcel_load(struct store *store, const struct message *m, struct parcel *p,
                       struct error *error)
{
    const int r = report_load(store, m->bug_id, &p->report, error);
    return r < 0 ? r : outbox_issues(store, m, &p->issues, error);
}

static int hand_over(struct client *c, const struct message *m, const struct parcel *p,
                     struct receipt *receipt, struct error *error)
{
    const struct notice notice = { .message = m, .report = p->report, .issues = p->issues };
    /* Whatever is wrong with the secret can be put right, so it is no refusal. */
    const int r =
        client_begin(c, error) < 0 ? -EAGAIN : c->config->type->send(c, &notice, receipt, error);
    client_end(c);
    return r;
}

static void note_failure(const struct client *c, const struct message *m, int failure,
                         const struct error *cause, struct receipt *receipt)
{
    receipt_clear(receipt);
    receipt->state = failure == -EPERM ? MESSAGE_REFUSED : MESSAGE_PENDING;
    receipt->detail = xstrdup(cause->message);
    receipt->paused_until = c->wait_s ? after(c->wait_s) : 0;
    receipt->due_at = next_attempt(m);
}

static void log_receipt(const struct message *m, const struct receipt *receipt)
{
    AUTO_FREE char *subject = xasprintf("tracker %s: bug %" PRId64 " %s", m->tracker, m->bug_id,
                                        event_kind_name(m->kind));
    const int64_t wait = MAX(receipt->due_at, receipt->paused_until) - time(NULL);
    switch (receipt->state) {
    case MESSAGE_SENT:
        log_info("%s: sent%s%s", subject, receipt->url ? " to " : "",
                 receipt->url ? receipt->url : "");
        break;
    case MESSAGE_DROPPED:
        log_info("%s: not sent: %s", subject, receipt->detail);
        break;
    case MESSAGE_PENDING:
        log_warning("%s: %s; the next attempt is due in %" PRId64 " s", subject, receipt->detail,
                    wait);
        break;
    case MESSAGE_REFUSED:
        log_error("%s: refused: %s; `bugctl outbox retry` sends it again", subject,
                  receipt->detail);
        break;
    }
}

static int deliver(struct store *store, struct channel *channel, const struct message *m,
                   struct error *error)
{
    struct client *c = &channel->client;
    AUTO(parcel_clear) struct parcel parcel = { 0 };
    struct error cause;
    /* A bug that cannot be read holds up its own messages, and no others. */
    const bool loaded = parcel_load(store, m, &parcel, &cause) >= 0;
    /* The bug may have taken a private case as its reproducer since the outbox let it through. */
    if (json_is_true(json_object_get(parcel.report, "needs_approval")) &&
        !c->config->skips_approval)
        return 0;
    int r = outbox_attempt(store, m, next_attempt(m), error);
    if (r < 0)
        return r;

    AUTO_RECEIPT receipt = { .state = MESSAGE_SENT };
    c->wait_s = 0;
    r = loaded ? hand_over(c, m, &parcel, &receipt, &cause) : -EAGAIN;
    if (r == -ECANCELED)
        return FAIL(error, ECANCELED, "stopped");
    if (r < 0)
        note_failure(c, m, r, &cause, &receipt);
    const bool stalled = r == -ETIMEDOUT || r == -EBUSY;
    channel->stalls = stalled ? channel->stalls + 1 : 0;
    channel->resting_until = stalled ? receipt.due_at : 0;
    log_receipt(m, &receipt);
    return outbox_settle(store, m, &receipt, error);
}

/* NULL if the tracker is to be left alone for now. */
static struct channel *ready_channel(const struct delivery *d, const char *name, bool eager)
{
    for (size_t i = 0; i < d->n_channels; i++) {
        struct channel *channel = &d->channels[i];
        if (str_eq(channel->client.config->name, name))
            return (eager ? channel->stalls < MAX_STALLS : channel->resting_until <= time(NULL))
                       ? channel
                       : NULL;
    }
    return NULL;
}

static int walk(struct delivery *d, bool eager, struct error *error)
{
    struct outbox_cursor cursor = { 0 };
    while (!stop_requested()) {
        const int64_t now = time(NULL);
        cursor.due_by = eager ? INT64_MAX : now;
        cursor.unpaused_by = eager ? after(PATIENCE_S) : now;
        AUTO_MESSAGE m = { 0 };
        int r = outbox_next(d->store, &cursor, &m, error);
        if (r <= 0)
            return r;
        cursor.after_id = m.id;
        struct channel *channel = ready_channel(d, m.tracker, eager);
        if (!channel)
            continue;
        r = client_sleep((uint64_t)MAX(m.paused_until - now, 0) * 1000, error);
        if (r >= 0)
            r = deliver(d->store, channel, &m, error);
        if (r < 0)
            return r;
    }
    return FAIL(error, ECANCELED, "stopped");
}

int delivery_try_all(struct delivery *d, struct error *error)
{
    return walk(d, true, error);
}

int delivery_send_due(struct delivery *d, uint32_t *ret_wait_ms, struct error *error)
{
    *ret_wait_ms = POLL_MS;
    return walk(d, false, error);
}

int delivery_preview(struct store *store, const struct tracker_config *tracker, int64_t bug_id,
                     json_t **ret, struct error *error)
{
    AUTO_MESSAGE m = { 0 };
    int r = outbox_preview(store, bug_id, tracker->name, &m, error);
    if (r == 0)
        return FAIL(error, ENOENT,
                    "bug %" PRId64 " has not been opened, so there is nothing to send", bug_id);
    AUTO(parcel_clear) struct parcel parcel = { 0 };
    json_auto_t *requests = json_array();
    struct client client = { .config = tracker, .recorded = requests };
    AUTO_RECEIPT receipt = { 0 };
    if (r >= 0)
        r = parcel_load(store, &m, &parcel, error);
    if (r >= 0)
        r = hand_over(&client, &m, &parcel, &receipt, error);
    if (r < 0)
        return r;
    *ret = json_pack("{so ss ss sO}", "tracker", json_text(tracker->name), "type",
                     tracker->type->name, "event", event_kind_name(m.kind), "requests", requests);
    return 0;
}

int delivery_test(const struct tracker_config *tracker, struct buf *done, struct error *error)
{
    struct client client = { .config = tracker };
    int r = client_begin(&client, error);
    if (r >= 0)
        r = tracker->type->test(&client, done, error);
    client_end(&client);
    return r;
}

int delivery_check_drivers(const struct tracker_config *tracker, const struct pool *pool,
                           struct store *store, struct error *error)
{
    AUTO_STRINGS stored = { 0 };
    int r = store ? builds_drivers(store, &stored, error) : 0;
    for (size_t i = 0; r >= 0 && i < tracker->drivers.count; i++) {
        const char *name = tracker->drivers.items[i];
        const struct driver *found;
        if (!strings_has(&stored, name) && pool_find(pool, name, &found, error) < 0)
            r = FAIL(error, ENODEV, "tracker %s gets no bugs from `driver = %s`: %s", tracker->name,
                     name, error->message);
    }
    return MIN(r, 0);
}
