/* The processes that judging and reducing need. Any number of threads may share them. */
#pragma once

#include "check/checker.h"
#include "driver/pool.h"

struct helpers {
    struct pool *pool;
    struct parser *parser;
    struct checker checker;
    struct releases releases; /* borrowed from the configuration, for blame */
    pthread_mutex_t lock;
    json_t *macros; /* what drivers have answered to probes, by driver and probe; under the lock */
};

int helpers_open(const struct driver_config *configs, size_t n_configs, struct helpers **ret,
                 struct error *error);
/* With no pool: it loads no driver. */
struct helpers *helpers_for_checking(const struct driver_config *configs, size_t n_configs);
void helpers_free(struct helpers *helpers);
DEFINE_CLEANUP(struct helpers, helpers_free)
#define AUTO_HELPERS AUTO(helpers_freep) struct helpers

/* Ends every idle process. */
void helpers_rest(struct helpers *helpers);
