/* Which bugs need another look, with which cases, and what came of it. */
#pragma once

#include "store/store.h"

/*
 * The bugs of the driver that this build has not shown yet, and its fixed bugs if the build has
 * changed since their last retest.
 */
int retests_due(struct store *store, const char *driver, int64_t build, struct ids *out,
                struct error *error);
/* Leaves a request for the daemon. */
int retests_ask(struct store *store, int64_t bug, struct error *error);
int retests_asked(struct store *store, struct ids *out, struct error *error);

struct retest_case {
    int64_t case_id;
    int64_t reproducer_id; /* if it is that reproducer's reduced case; or 0 */
    bool must_pass;        /* a reduced or original case; another hit must only not show the bug */
    uint32_t runs, failures; /* the lowest rate at which it is known to fail */
};

struct retest_plan {
    int64_t bug; /* for a duplicate, the one that stands for it */
    char *driver;
    int64_t tested_on;         /* a build, or 0 */
    struct retest_case *cases; /* the reduced ones first */
    size_t n_cases;
};

void retest_plan_clear(struct retest_plan *plan);
#define AUTO_RETEST_PLAN AUTO(retest_plan_clear) struct retest_plan

/* Fills in a zeroed plan. */
int retests_plan(struct store *store, int64_t bug, struct retest_plan *plan, struct error *error);

enum retest_result { RETEST_PASSES, RETEST_FAILS, RETEST_UNSETTLED };

/*
 * Ends a retest, and the request for it. `build` is 0 if the driver is not there. Returns 1 if that
 * fixed the bug, which takes a pass on a build that has never shown it.
 */
int retests_finish(struct store *store, int64_t bug, int64_t build, enum retest_result result,
                   const char *note, struct error *error);

/* The reduced cases for a sweep, but for those of hangs that the present build is known to have. */
int retests_reduced_cases(struct store *store, const char *driver, struct retest_plan *plan,
                          struct error *error);
