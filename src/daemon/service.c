#include "daemon/service.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/stop.h"

enum { SLEEP_STEP_MS = 200 };

void service_set_activity(struct service *service, json_t *activity)
{
    pthread_mutex_lock(&service->mutex);
    if (activity) {
        json_decref(service->activity);
        service->activity = json_deep_copy(activity);
    }
    service->heartbeat_ms = clock_ms();
    pthread_mutex_unlock(&service->mutex);
}

json_t *service_take_activity(struct service *service)
{
    pthread_mutex_lock(&service->mutex);
    json_t *activity = MOVE(service->activity);
    pthread_mutex_unlock(&service->mutex);
    return activity;
}

uint64_t service_heartbeat(struct service *service)
{
    pthread_mutex_lock(&service->mutex);
    const uint64_t heartbeat = service->heartbeat_ms;
    pthread_mutex_unlock(&service->mutex);
    return heartbeat;
}

bool service_sleep(uint32_t ms)
{
    const uint64_t end = clock_ms() + ms;
    for (uint64_t now = clock_ms(); now < end && !stop_requested(); now = clock_ms())
        usleep((useconds_t)MIN(end - now, SLEEP_STEP_MS) * 1000);
    return !stop_requested();
}
