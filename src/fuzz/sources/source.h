/* Where the fuzzer's cases come from. A new source is a file here and a row in SOURCES. */
#pragma once

#include <stdatomic.h>

#include "store/cases.h"

/* The first that has a case gives it. */
#define SOURCES(ROW) \
    ROW(variants)    \
    ROW(seeds)

struct source_request {
    struct store *store;
    const char *driver; /* that the case is for; NULL if it is for all, in a range of seeds */
    uint64_t seed;      /* a new one each time */
    atomic_int_fast64_t *cursor; /* the source's own for this driver; it starts at 0 */
};

struct source_case {
    struct kernel_case *c;
    uint64_t seed, features;   /* the generator's, if it made the case */
    struct case_record record; /* once it is stored */
};

struct source {
    /* Returns 1, or 0 if it has no case now. Any number of threads may call it at once. */
    int (*next)(const struct source_request *request, struct source_case *ret, struct error *error);
    /* Sets the record of a case that came with none. It need not store the text. */
    int (*store)(struct store *store, struct source_case *drawn, struct error *error);
    /* Its cases have been seen to fail, so they go straight to the judge. */
    bool failing;
};

#define SOURCE_DECLARE(name) extern const struct source source_##name;
SOURCES(SOURCE_DECLARE)
#define SOURCE_NUMBER(name) SOURCE_##name,
enum { SOURCES(SOURCE_NUMBER) SOURCE_COUNT };
