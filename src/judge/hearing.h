/* What is known about one case while it is judged. Private to the judge. */
#pragma once

#include "judge/judge.h"
#include "judge/latitude.h"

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

struct hearing {
    struct lab *lab;
    const struct judge_options *options;
    struct kernel_case *c;
    struct validity *validity;
    struct latitude latitude;
    struct place *places;
    size_t n_places;
    struct witness *witnesses; /* the pool's drivers, then the checker */
    size_t n_witnesses;
    atomic_bool stopped;
};

/* Checks the case, and runs it on the drivers under test. */
int hearing_open(struct lab *lab, const struct kernel_case *c, const struct judge_options *options,
                 struct hearing **ret, struct error *error);
void hearing_free(struct hearing *h);
DEFINE_CLEANUP(struct hearing, hearing_free)

/* Gives the checker more steps, if the first were too few. */
int hearing_check_thoroughly(struct hearing *h, struct error *error);
/* Runs the case on the other drivers, and measures the latitude of its results. */
int hearing_call_references(struct hearing *h, struct error *error);
/* One more run on the witness's driver. NULL if it could not be made. */
struct execution *hearing_run(struct hearing *h, const struct witness *w, struct job job);
const struct witness *hearing_checker(const struct hearing *h);
