/*
 * The database of a state directory. Threads may share one store, and take turns; a thread that
 * must never wait for the others opens its own.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "store/ids.h"

struct store;

enum store_mode {
    STORE_READ,   /* needs no right to write */
    STORE_WRITE,  /* of a database that exists */
    STORE_CREATE, /* makes the directory and the database as needed */
    STORE_DAEMON, /* the same, and holds the state lock until freed; -EBUSY if a daemon runs */
};

/*
 * -ENOENT if there is no database and the mode makes none. An older database is migrated under the
 * state lock. A newer or malformed one is refused, and left as it is.
 */
int store_open(const char *state_dir, enum store_mode mode, struct store **ret,
               struct error *error);
void store_free(struct store *store);
DEFINE_CLEANUP(struct store, store_free)
#define AUTO_STORE AUTO(store_freep) struct store

/* Holds the state lock until the store is freed, as delivering needs. -EBUSY if another has it. */
int store_lock(struct store *store, struct error *error);
bool store_daemon_runs(const struct store *store);
/* Gives back the cached pages, which otherwise grow with the database to 2 MB. */
void store_rest(struct store *store);
const char *store_dir(const struct store *store);
