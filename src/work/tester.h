/* The helpers joined to a store: judges a case and records what came of it. */
#pragma once

#include "store/cases.h"
#include "work/config.h"

struct tester {
    struct store *store;
    const struct config *config;
    struct helpers *helpers;
    int64_t *builds;           /* the stored build of each of the pool's drivers */
    struct strings under_test; /* those of the configured ones that are there */
    char *boot_id;
};

/* Discovers the drivers, and stores their builds. `store` and `config` must outlive the tester. */
int tester_open(struct store *store, const struct config *config, struct tester **ret,
                struct error *error);
void tester_free(struct tester *tester);
DEFINE_CLEANUP(struct tester, tester_free)
#define AUTO_TESTER AUTO(tester_freep) struct tester

/* -ENODEV if a name under test is no driver's. */
int tester_check_names(const struct tester *tester, struct error *error);
/* Marks the cases that ran when the machine went down, and warns of them. Call it before any work.
 */
int tester_report_suspects(const struct tester *tester, struct error *error);

/* The stored build of a driver; 0 if there is no such driver. */
int64_t tester_build(const struct tester *tester, const char *driver);
/* -ESTALE once a driver may have changed: what runs from then on needs a new tester. */
int tester_check_fresh(const struct tester *tester, struct error *error);

struct tester_job {
    const struct kernel_case *c;
    struct case_record record;
    int64_t reproducer_id; /* if `c` is that reproducer's reduced case; or 0 */
    /* It must name the drivers under test. The provenance and those left out are filled in. */
    struct judge_options options;
    bool rerun_hangs; /* of the drivers under test, though this build is known to hang on it */
    bool alone;       /* with no references */
    bool has_run;     /* on the drivers under test, so it need not be marked as running */
};

struct tester_answer {
    struct judgement *judgement; /* NULL if every driver under test is known to hang */
    struct ids bugs;             /* for each result, the bug that it showed, or 0 */
};

void tester_answer_clear(struct tester_answer *answer);
#define AUTO_TESTER_ANSWER AUTO(tester_answer_clear) struct tester_answer

/* Fills in a zeroed answer. Any number of threads may call it at once. */
int tester_judge(struct tester *tester, const struct tester_job *job, struct tester_answer *answer,
                 struct error *error);
