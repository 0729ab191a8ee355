/*
 * The helpers joined to a store: judges a case and records what came of it. Sweeps, retests and
 * reductions all work through a rig, in the daemon and in bugctl alike.
 */
#pragma once

#include "store/cases.h"
#include "work/config.h"

/* Whoever runs the rig. The callbacks may be NULL, and are called from any thread. */
struct rig_owner {
    void *context;
    /* {"state", "line", and that state's own fields} */
    void (*on_activity)(void *context, json_t *activity);
    /* Asked between cases and between reductions. Yes ends the work early, with -EAGAIN. */
    bool (*wants_turn)(void *context);
};

struct rig {
    struct store *store;
    const struct config *config;
    struct rig_owner owner;
    struct helpers *helpers;
    int64_t *builds;           /* the stored build of each of the pool's drivers */
    struct strings under_test; /* those of the configured ones that are there */
    char *boot_id;
};

/* Discovers the drivers, and stores their builds. `store` and `config` must outlive the rig. */
int rig_open(struct store *store, const struct config *config, struct rig_owner owner,
             struct rig **ret, struct error *error);
void rig_free(struct rig *rig);
DEFINE_CLEANUP(struct rig, rig_free)
#define AUTO_RIG AUTO(rig_freep) struct rig

/* -ENODEV if a name under test is no driver's. */
int rig_check_names(const struct rig *rig, struct error *error);
/* Marks the cases that ran when the machine went down, and warns of them. Call it before any work.
 */
int rig_report_suspects(const struct rig *rig, struct error *error);

/* The stored build of a driver; 0 if there is no such driver. */
int64_t rig_build(const struct rig *rig, const char *driver);
/* -ESTALE once a driver may have changed: what runs from then on needs a new rig. */
int rig_check_fresh(const struct rig *rig, struct error *error);
/* The same, and -ECANCELED or -EAGAIN if the work should end here. */
int rig_may_go_on(const struct rig *rig, struct error *error);
/* Says what is being done. Takes `fields`, a JSON object or NULL. */
void rig_tell(const struct rig *rig, const char *state, json_t *fields, const char *format, ...)
    PRINTF(4, 5);

struct rig_job {
    const struct kernel_case *c;
    int64_t case_id;
    enum provenance provenance;
    const struct strings *drivers; /* under test */
    int64_t reproducer_id;         /* if `c` is that reproducer's reduced case; or 0 */
    uint32_t min_runs;
    bool rerun_hangs; /* of the drivers under test, though this build is known to hang on it */
    /* It has just failed with a known bug's signature, so one fresh run, alone, confirms that. */
    bool known;
};

struct rig_answer {
    struct judgement *judgement; /* NULL if every driver under test is known to hang */
    struct ids bugs;             /* for each result, the bug that it showed, or 0 */
    bool any_failure;            /* some verdict is not `ok` */
};

void rig_answer_clear(struct rig_answer *answer);
#define AUTO_RIG_ANSWER AUTO(rig_answer_clear) struct rig_answer

/* Fills in a zeroed answer. Any number of threads may call it at once. */
int rig_judge(struct rig *rig, const struct rig_job *job, struct rig_answer *answer,
              struct error *error);
