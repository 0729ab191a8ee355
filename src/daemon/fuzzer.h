/* What the files behind fuzz.h share. */
#pragma once

#include <pthread.h>

#include "base/random.h"
#include "daemon/rig.h"
#include "daemon/screen.h"
#include "daemon/steering.h"
#include "store/outcomes.h"

struct fuzz_plan {
    /* These seeds, each on every driver; if not, random ones, steered away from known bugs. */
    bool has_seeds;
    uint64_t first_seed, last_seed;
    /* By clock_ms; 0 is never. Bugs that are not reduced by the end stay new. */
    uint64_t last_draw_ms, end_ms;
};

/* A driver under test. */
struct lane {
    char *name;
    struct screen screen;
    int64_t build;
    struct steering *steering;
    /* It has the checker's stack: nearly free to run, but the checker's word cannot clear it. */
    bool rides_along;
    atomic_uint kernels, failures;
    atomic_uint_fast64_t spent_ms;
    atomic_uint unreduced;            /* bugs that steering has yet to hear of */
    atomic_uint_fast64_t rests_until; /* by clock_ms, after it would not run */
};

struct fuzzer {
    struct rig *rig; /* of this run */
    struct lane *lanes;
    size_t n_lanes;
    uint32_t jobs;
    struct fuzz_plan plan;
    uint64_t started_ms, earlier_ms; /* of this run, and the length of those before */
    atomic_uint_fast64_t next_seed, hang_ms;
    atomic_uint kernels, invalid;
    atomic_int result;
    struct error error; /* written only by the job that sets `result` */

    pthread_mutex_t lock; /* guards the rest */
    struct ids bugs;
    struct ids taken; /* bugs that a job reduces, or that this run has given up */
    int64_t last_variant;
    uint32_t busy;  /* jobs */
    uint64_t turns; /* that have ended */
};

struct fuzzer *fuzzer_new(void);
void fuzzer_free(struct fuzzer *f);
DEFINE_CLEANUP(struct fuzzer, fuzzer_free)
#define AUTO_FUZZER AUTO(fuzzer_freep) struct fuzzer

/* So far: {"kernels", "invalid", "seconds", "drivers": [{"name", "kernels", "failures"}]} */
json_t *fuzzer_summary(struct fuzzer *f);
/* The bugs that were hit so far. Some may have become duplicates since. */
const struct ids *fuzzer_bugs(const struct fuzzer *f);

/* Makes a lane for each driver under test. */
int fuzzer_use_rig(struct fuzzer *f, struct rig *rig, struct error *error);
/* Tells the lane's steering of the reduced cases that it has not heard of. */
int lane_learn_causes(const struct rig *rig, struct lane *lane, struct error *error);
bool fuzzer_is_over(const struct fuzzer *f);
uint64_t fuzzer_elapsed_ms(const struct fuzzer *f);
/* Whether work on a hang that may take so long is in proportion, and would end in time. */
bool fuzzer_affords_hang(const struct fuzzer *f, uint64_t cost_ms);
/* Judges a stored case, and notes the bugs that it hits. */
int fuzzer_judge(struct fuzzer *f, const struct rig_job *job, struct rig_answer *answer,
                 struct error *error);
void fuzzer_note_bug(struct fuzzer *f, int64_t bug);

/* A generated kernel. */
struct draw {
    struct recipe recipe;
    struct kernel_case *c;
    struct check *check;
    struct traits traits;
    struct case_record record; /* once it is stored */
    struct glance *glances;    /* one for each lane; with a recipe if it is to run there */
};

/* Stores it as its seed, with these outcomes. */
int draw_store(const struct fuzzer *f, struct draw *d, struct observation *seen, size_t count,
               struct error *error);
/* Records what the screen saw, and has the judge look at what it saw amiss. */
int draw_settle(struct fuzzer *f, struct draw *d, struct error *error);

/* Draws a few kernels, and sees them through. With no `lead`, they are the plan's next seeds. */
int round_run(struct fuzzer *f, struct lane *lead, struct error *error);
