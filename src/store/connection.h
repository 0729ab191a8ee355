/* What a store is made of. */
#pragma once

#include "base/error.h"
#include "store/statements.h"
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

struct store {
    sqlite3 *db;
    char *dir, *path;
    int lock_fd;
    bool locked;
    pthread_mutex_t mutex; /* recursive; guards `db` and what follows */
    struct statements statements;
    uint32_t depth; /* of transactions */
    int failure;    /* the first in this transaction */
    struct error failure_error;
};
