/* What checks cases: clang for the source, and an engine for the launches. Threads may share it. */
#pragma once

#include <jansson.h>

#include "driver/driver.h"
#include "lang/clang_helpers.h"
#include "lang/parser.h"

struct checker {
    struct parser *parser;
    struct clang_helpers engines;
    char *missing; /* why no launch can be checked, and what to do; else NULL */
};

/* Starts no process yet. It borrows the parser. */
void checker_init(struct checker *checker, struct parser *parser,
                  const struct driver_config *configs, size_t n_configs);
void checker_clear(struct checker *checker);
/* In the form of a driver; JSON's null if it is missing. */
json_t *checker_json(const struct checker *checker);
