/* What is known about one case while it is judged. Private to the judge. */
#pragma once

#include <stdatomic.h>

#include "check/compare.h"
#include "judge/helpers.h"
#include "judge/rate.h"
#include "judge/result.h"

/* A driver, and what it did. */
struct witness {
    const struct driver *driver;
    bool under_test, asked;
    bool detoured, has_double;     /* it stands for one that refused the language; and that one */
    bool spared;                   /* its first run stands for all */
    struct execution *execution;   /* NULL if it was not asked, or is absent */
    char *absent;                  /* why it could not be asked */
    struct execution *again;       /* a second sample of a hang */
    struct execution *unoptimised; /* if its own second opinion was needed */
    struct rate rate;
    uint32_t deadline_ms;
    const struct check *check; /* of the case as this driver has it */
    /* With 0.1 read as 0.1f, if it has no doubles and its results are not those of the other. */
    const struct check *single;
    bool macros_unknown; /* the source tests some, and it would not say how it defines them */
};

struct runs {
    struct helpers *helpers;
    const struct judge_options *options;
    struct kernel_case *c;
    struct check *check; /* for a device that has everything */
    struct place *places;
    size_t n_places;
    struct witness *witnesses; /* the pool's drivers, with room for one more */
    size_t n_witnesses;
    atomic_bool stopped;
    /* Checks for particular devices, which share one if nothing that matters differs. */
    pthread_mutex_t lock;
    struct own_check {
        char *key;
        struct check *check;
    } * own_checks;
    size_t n_own_checks;
};

#define FOR_WITNESSES(w, h) \
    for (struct witness *w = (h)->witnesses; w < (h)->witnesses + (h)->n_witnesses; w++)
