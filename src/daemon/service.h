/*
 * What the daemon's three threads share. The main thread answers signals and systemd, the tester
 * sweeps and reduces, and the courier delivers. None waits for another.
 */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "store/store.h"
#include "work/config.h"

struct service {
    struct store *store;
    /* A reload replaces it. Earlier ones stay valid, as a thread may still be working by one. */
    const struct config *_Atomic config;

    pthread_mutex_t mutex; /* guards the next two */
    json_t *activity;      /* the tester's latest, until the main thread takes it */
    uint64_t heartbeat_ms; /* when the tester last showed that it is alive */
};

/* For struct rig_owner; `activity` may be NULL, for just a sign of life. */
void service_set_activity(struct service *service, json_t *activity);
/* NULL if there has been none since the last call. The caller drops the reference. */
json_t *service_take_activity(struct service *service);
uint64_t service_heartbeat(struct service *service);

/* Returns false, within a fraction of a second, on a stop request. */
bool service_sleep(uint32_t ms);
