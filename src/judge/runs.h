/* What is known about one case while it is judged. Private to the judge. */
#pragma once

#include "check/latitude.h"
#include "judge/judge.h"

/* A driver, and what it did. */
struct witness {
    const struct driver *driver;
    bool under_test, asked;
    struct execution *execution; /* NULL if it was not asked, or is absent */
    char *absent;                /* why it could not be asked */
    struct execution *again;     /* a second sample of a hang */
    uint32_t runs, failures;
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
/* Runs the case on the other drivers, and measures the latitude of its results. */
int runs_call_references(struct runs *h, struct error *error);
/* One more run on the witness's driver. NULL if it could not be made. */
struct execution *runs_run(struct runs *h, const struct witness *w, struct job job);
const struct witness *runs_checker(const struct runs *h);
