#include "daemon/courier.h"

#include "base/log.h"
#include "base/stop.h"
#include "report/delivery.h"

enum { POLL_MS = 1000, RETRY_MS = 30000 };

struct courier {
    struct service *service;
    struct store *store;
    const struct config *config;
    struct delivery *delivery;
};

void courier_free(struct courier *courier)
{
    if (!courier)
        return;
    delivery_free(courier->delivery);
    store_free(courier->store);
    free(courier);
}

static int follow_config(struct courier *courier, struct error *error)
{
    const struct config *config = courier->service->config;
    if (config == courier->config)
        return 0;
    delivery_free(MOVE(courier->delivery));
    const int r = delivery_open(courier->store, config->trackers, config->n_trackers,
                                &courier->delivery, error);
    if (r >= 0)
        courier->config = config;
    return r;
}

int courier_open(struct service *service, struct courier **ret, struct error *error)
{
    AUTO(courier_freep) struct courier *courier = xcalloc(1, sizeof *courier);
    courier->service = service;
    int r = store_open(store_dir(service->store), STORE_WRITE, &courier->store, error);
    if (r >= 0)
        r = follow_config(courier, error);
    if (r < 0)
        return r;
    *ret = MOVE(courier);
    return 0;
}

void courier_run(struct courier *courier)
{
    uint32_t wait_ms = 0;
    while (service_sleep(wait_ms)) {
        struct error error;
        int r = follow_config(courier, &error);
        if (r >= 0)
            r = delivery_send_due(courier->delivery, &wait_ms, &error);
        if (r < 0 && !stop_requested())
            log_error("cannot deliver: %s", error.message);
        store_rest(courier->store);
        wait_ms = r < 0 ? RETRY_MS : MIN(wait_ms, POLL_MS);
    }
}

int courier_try_all(struct courier *courier, struct error *error)
{
    return delivery_try_all(courier->delivery, error);
}
