/* Which driver is fuzzed next, for how long, and what has come of it. See docs/fuzzing.md. */
#pragma once

#include <pthread.h>

#include "fuzz/draw.h"
#include "fuzz/shares.h"
#include "fuzz/steering.h"
#include "store/yields.h"

struct fuzz_plan {
    /* These seeds, each on every driver; if not, random ones, steered away from known bugs. */
    bool has_seeds;
    uint64_t first_seed, last_seed;
    uint64_t draw_ms; /* how long to draw cases for; 0 is no limit */
    uint64_t end_ms;  /* how long until their bugs must be reduced too, or stay new; likewise */
    uint32_t sources; /* a bit for each, by its number; 0 is all */
    /* If set, the builtins are swept once, in order: those named here, or all if none is. */
    const struct strings *builtins;
};

/* A driver that is fuzzed, or was. */
struct fuzz_target {
    char *name;
    const struct driver *driver; /* NULL if it has gone */
    int64_t build;
    struct steering *steering;
    struct corpus *corpus;
    struct screen *screen;
    atomic_int_fast64_t cursors[SOURCE_COUNT];
    atomic_uint extra;    /* kernels to put in a program beside the first */
    atomic_uint fixed_ms; /* the cheapest build so far */
    atomic_uint_fast64_t spent_ms;
    atomic_uint_fast64_t rests_until; /* by clock_ms, after it would not run */

    /* The rest is under the fuzzer's lock. */
    struct share shares[SOURCE_COUNT];
    struct yield yields[SOURCE_COUNT];
    struct strings open_settings;
    char *settings;        /* that its cases get just now; or NULL */
    uint64_t settings_end; /* by spent_ms; 0 before the first stint */
    struct draw *held;     /* failures that wait to be compared with a bug that is being reduced */
    size_t n_held;
};

/* Zero but for the lock is a start. */
struct fuzzer {
    struct fuzz_target *targets;
    size_t n_targets;
    uint32_t jobs;
    const struct language *via; /* that its cases are sent in; NULL: their own */
    struct ids files;           /* the stored cases of the kernel folders */
    struct fuzz_plan plan;
    uint64_t started_ms; /* by clock_ms; 0 while it is stopped */
    uint64_t earlier_ms; /* how long it ran before that */
    atomic_uint_fast64_t next_seed;
    atomic_uint_fast64_t hang_ms; /* spent on confirming and reducing hangs and slow crashes */
    atomic_uint_fast64_t lone_ms; /* spent as in lone.h */
    atomic_uint kernels, invalid;

    pthread_mutex_t lock;  /* guards the rest */
    uint64_t new_cause_ms; /* when the last was found, by fuzzer_elapsed_ms; or 0 */
    struct ids bugs;       /* that were hit; some may have become duplicates since */
};

void fuzzer_clear(struct fuzzer *f);

/* These three are for when no round is under way. `builds` has one for each driver of the pool. */
void fuzzer_set_drivers(struct fuzzer *f, const struct pool *pool, const int64_t *builds,
                        const struct strings *names);
/* If it is running already, that only starts a range of seeds again. */
int fuzzer_start(struct fuzzer *f, const struct fuzz_plan *plan, struct error *error);
void fuzzer_stop(struct fuzzer *f);

/* Whether it is running, and has time and cases left. */
bool fuzzer_draws(struct fuzzer *f);
bool fuzzer_uses(const struct fuzzer *f, size_t source);
uint64_t fuzzer_elapsed_ms(const struct fuzzer *f);
/* By clock_ms; 0 is never. */
uint64_t fuzzer_deadline(const struct fuzzer *f);
/* Whether work on a hang that may take so long is in proportion, and would end in time. */
bool fuzzer_affords_hang(const struct fuzzer *f, uint64_t cost_ms);
/* The driver whose turn it is. Returns 1; or 0 if they must all wait. */
int fuzzer_choose(struct fuzzer *f, struct store *store, struct fuzz_target **ret,
                  struct error *error);

void fuzzer_note_bug(struct fuzzer *f, int64_t bug);
/* A bug has been reduced, which may give a dry source more. */
void fuzzer_refill(struct fuzzer *f);

/* The source whose turn it is; SOURCE_COUNT if all are dry. */
size_t fuzzer_choose_source(struct fuzzer *f, struct fuzz_target *t);
void fuzzer_note_dry(struct fuzzer *f, struct fuzz_target *t, size_t source);
/* For its next cases; may be NULL. They last for a stint, as a change costs a worker. Caller frees.
 */
char *fuzzer_choose_settings(struct fuzzer *f, struct fuzz_target *t);
/* It would not run under them. */
void fuzzer_retire_settings(struct fuzzer *f, struct fuzz_target *t, const char *settings);

/* These two move the draw. The second returns whether there was one. */
void fuzzer_hold(struct fuzzer *f, struct fuzz_target *t, struct draw *d);
bool fuzzer_release(struct fuzzer *f, struct fuzz_target *t, struct draw *ret);
