/* What checks cases: clang for the source, and an engine for the launches. Threads may share it. */
#pragma once

#include "driver/pool.h"
#include "lang/parser.h"

struct checker {
    struct parser *parser;
    struct pool *pool; /* it has the engine's workers */
};

/* Why no launch can be checked, and what to install; NULL if the engine is there. */
const char *checker_missing(const struct checker *checker);
/* The compiler stack that the engine is, as an opinion. */
const char *checker_stack(void);
