/* What is known about one case while it is judged. Private to the judge. */
#pragma once

#include "check/latitude.h"
#include "judge/helpers.h"
#include "judge/rate.h"
#include "judge/result.h"

/* A driver, and what it did. */
struct witness {
    const struct driver *driver;
    bool under_test, asked;
    bool spared;                 /* its first run stands for all */
    struct execution *execution; /* NULL if it was not asked, or is absent */
    char *absent;                /* why it could not be asked */
    struct execution *again;     /* a second sample of a hang */
    struct rate rate;
    uint32_t deadline_ms;
};

struct runs {
    struct helpers *helpers;
    const struct judge_options *options;
    struct kernel_case *c;
    struct check *check;
    struct latitude latitude;
    struct place *places;
    size_t n_places;
    struct witness *witnesses; /* the pool's drivers, then the checker */
    size_t n_witnesses;
    atomic_bool stopped;
};

/* Checks the case, and runs it on the drivers under test. */
int runs_open(struct helpers *helpers, const struct kernel_case *c,
              const struct judge_options *options, struct runs **ret, struct error *error);
void runs_free(struct runs *h);
DEFINE_CLEANUP(struct runs, runs_free)

/* Gives the checker more steps, if the first were too few. */
int runs_check_thoroughly(struct runs *h, struct error *error);
/* Gets the checker's results, and measures their latitude. */
int runs_call_checker(struct runs *h, struct error *error);
/* That, and runs the case on the other drivers. */
int runs_call_references(struct runs *h, struct error *error);
/* One more run on the witness's driver. Fails as pool_run does. */
int runs_run(struct runs *h, const struct witness *w, struct job job, struct execution **ret,
             struct error *error);
const struct witness *runs_checker(const struct runs *h);
