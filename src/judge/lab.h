/* The processes that judging and reducing need. Any number of threads may share one lab. */
#pragma once

#include "driver/pool.h"
#include "syntax/parser.h"

struct lab {
    struct pool *pool;
    struct parser *parser;
};

int lab_open(const struct driver_config *configs, size_t n_configs, struct lab **ret,
             struct error *error);
void lab_free(struct lab *lab);
DEFINE_CLEANUP(struct lab, lab_free)
#define AUTO_LAB AUTO(lab_freep) struct lab

/* Ends every idle process. */
void lab_rest(struct lab *lab);
