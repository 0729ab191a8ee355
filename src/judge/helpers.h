/* The processes that judging and reducing need. Any number of threads may share them. */
#pragma once

#include "check/checker.h"

struct helpers {
    struct pool *pool;
    struct parser *parser;
    struct checker checker;
};

int helpers_open(const struct driver_config *configs, size_t n_configs, struct helpers **ret,
                 struct error *error);
void helpers_free(struct helpers *helpers);
DEFINE_CLEANUP(struct helpers, helpers_free)
#define AUTO_HELPERS AUTO(helpers_freep) struct helpers

/* Ends every idle process. */
void helpers_rest(struct helpers *helpers);
