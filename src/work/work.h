/* What the queue and its tasks share. A new kind of task is a file in tasks/ and a row here. */
#pragma once

#include "fuzz/fuzzer.h"
#include "work/tester.h"

/* What a queue is run for. */
enum purpose { FOR_SERVICE = 1, FOR_ONCE = 2, FOR_FUZZ = 4, FOR_RETEST = 8 };
#define FOR_DAEMON (FOR_SERVICE | FOR_ONCE)

/* The most urgent comes first. */
#define TASK_KINDS(ROW)                  \
    ROW(retest, FOR_DAEMON | FOR_RETEST) \
    ROW(sweep, FOR_DAEMON)               \
    ROW(reduce, FOR_DAEMON | FOR_FUZZ)   \
    ROW(blame, FOR_DAEMON)               \
    ROW(fuzz, FOR_SERVICE | FOR_FUZZ)    \
    ROW(deliver, FOR_DAEMON)

struct plan {
    enum purpose purpose;
    const struct ids *bugs; /* FOR_RETEST */
    uint64_t reduce_ms;     /* FOR_ONCE: for all the reductions; UINT64_MAX is no limit */
    struct fuzz_plan fuzz;  /* FOR_FUZZ */
    /*
     * Gets {"state", "line", and that state's own fields}, or NULL as a sign of life, from any
     * thread. May be NULL.
     */
    void (*on_activity)(void *context, json_t *activity);
    void *context;
};

/* A kind sets what it needs of these. */
struct task {
    const struct task_kind *kind;
    uint32_t cores;
    size_t number;
    int64_t bug, case_id, reproducer_id;
    const char *path, *driver;
    struct fuzz_target *target;
    bool requested;
};

struct work {
    struct plan plan;
    struct store *store;
    /* A reload replaces it. Earlier ones stay valid, as a task may still be working by one. */
    const struct config *_Atomic config;
    struct tester *tester; /* it changes only while no task holds a core */
    uint32_t jobs;
    struct fuzzer fuzzer;
    /* The rest is for the queue's thread, so not for a kind's `run`. */
    struct task **tasks; /* those in hand */
    size_t n_tasks;
    bool idle; /* no task holds a core, or is due for one */
};

/* Each function gets the kind's own state, which starts as zeros. Only `next` and `run` are needed.
 */
struct task_kind {
    size_t state_size;
    void (*clear)(void *state);
    /* The drivers have been discovered, or tasks were lost to an error: look afresh. */
    int (*start)(struct work *work, void *state, struct error *error);
    /* Returns 1 with a task that is due, or 0. -ESTALE has the drivers discovered again. */
    int (*next)(struct work *work, void *state, struct task *task, struct error *error);
    /* On a thread of its own. */
    int (*run)(struct work *work, void *state, const struct task *task, struct error *error);
    enum {
        CORES_ONE,
        CORES_ONE_APART, /* and never beside another kind that takes cores */
        CORES_SPARE,     /* one, and a share of those that nothing else is due for */
        CORES_NONE,      /* it waits on the network, so nothing waits for it, nor it for anything */
    } cores;
};

#define TASK_DECLARE(name, purposes) extern const struct task_kind task_##name;
TASK_KINDS(TASK_DECLARE)

/* Whether a task of the kind is in hand. */
bool work_runs(const struct work *work, const struct task_kind *kind);
/* Whether a task in hand is about this bug or this case; 0 is none. */
bool work_has(const struct work *work, int64_t bug, int64_t case_id);
/* Says what is being done. Takes `fields`, a JSON object or NULL. */
void work_tell(const struct work *work, const char *state, json_t *fields, const char *format, ...)
    PRINTF(4, 5);
void work_tell_blaming(const struct work *work, int64_t bug);
