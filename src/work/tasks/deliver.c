/* Delivers the outbox over a database connection of its own, so that no tracker stalls a test. */
#include "base/clock.h"
#include "base/log.h"
#include "base/stop.h"
#include "report/delivery.h"
#include "work/work.h"

enum { POLL_MS = 1000, RETRY_MS = 30000 };

struct deliveries {
    struct store *store;
    const struct config *config;
    struct delivery *delivery;
    uint64_t due_ms;
};

static void clear(void *state)
{
    struct deliveries *d = state;
    delivery_free(d->delivery);
    store_free(d->store);
}

static int follow_config(const struct work *work, struct deliveries *d, struct error *error)
{
    const struct config *config = work->config;
    if (config == d->config)
        return 0;
    delivery_free(MOVE(d->delivery));
    const int r =
        delivery_open(d->store, config->trackers, config->n_trackers, &d->delivery, error);
    if (r >= 0)
        d->config = config;
    return r;
}

/* Registers the trackers before any bug is opened, so that its events are queued for them. */
static int start(struct work *work, void *state, struct error *error)
{
    struct deliveries *d = state;
    if (d->store)
        return 0;
    const int r = store_open(store_dir(work->store), STORE_WRITE, &d->store, error);
    return r < 0 ? r : follow_config(work, d, error);
}

static int next(struct work *work, void *state, struct task *task, struct error *error)
{
    const struct deliveries *d = state;
    (void)error;
    return !work_runs(work, task->kind) && clock_ms() >= d->due_ms &&
           (work->plan.purpose == FOR_SERVICE || work->idle);
}

static int run(struct work *work, void *state, const struct task *task, struct error *error)
{
    struct deliveries *d = state;
    (void)task;
    if (work->plan.purpose == FOR_ONCE) {
        d->due_ms = UINT64_MAX;
        work_tell(work, "delivering", NULL, "delivering");
        return delivery_try_all(d->delivery, error);
    }
    uint32_t wait_ms = 0;
    int r = follow_config(work, d, error);
    if (r >= 0)
        r = delivery_send_due(d->delivery, &wait_ms, error);
    if (r < 0 && !stop_requested())
        log_error("cannot deliver: %s", error->message);
    store_rest(d->store);
    d->due_ms = clock_ms() + (r < 0 ? RETRY_MS : MIN(wait_ms, POLL_MS));
    return 0;
}

const struct task_kind task_deliver = {
    sizeof(struct deliveries), clear, start, next, run, CORES_NONE
};
