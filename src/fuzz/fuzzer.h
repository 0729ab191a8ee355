/* Which driver is fuzzed next, for how long, and what has come of it. See docs/fuzzing.md. */
#pragma once

#include <pthread.h>

#include "fuzz/sources/source.h"
#include "fuzz/steering.h"

struct fuzz_plan {
    /* These seeds, each on every driver; if not, random ones, steered away from known bugs. */
    bool has_seeds;
    uint64_t first_seed, last_seed;
    uint64_t draw_ms; /* how long to draw cases for; 0 is no limit */
    uint64_t end_ms;  /* how long until their bugs must be reduced too, or stay new; likewise */
};

/* A driver that is fuzzed, or was. */
struct fuzz_target {
    char *name;
    const struct driver *driver; /* NULL if it has gone */
    int64_t build;
    struct steering *steering;
    atomic_int_fast64_t cursors[SOURCE_COUNT];
    atomic_uint extra;    /* kernels to put in a program beside the first */
    atomic_uint fixed_ms; /* the cheapest build so far */
    atomic_uint kernels, failures;
    atomic_uint_fast64_t spent_ms;
    atomic_uint_fast64_t rests_until; /* by clock_ms, after it would not run */
};

/* Zero but for the lock is a start. */
struct fuzzer {
    struct fuzz_target *targets;
    size_t n_targets;
    uint32_t jobs;
    struct fuzz_plan plan;
    uint64_t started_ms; /* by clock_ms; 0 while it is stopped */
    uint64_t earlier_ms; /* how long it ran before that */
    atomic_uint_fast64_t next_seed;
    atomic_uint_fast64_t hang_ms; /* spent on confirming and reducing hangs */
    atomic_uint kernels, invalid;

    pthread_mutex_t lock; /* guards the rest */
    struct ids bugs;      /* that were hit; some may have become duplicates since */
};

void fuzzer_clear(struct fuzzer *f);

/* These three are for when no round is under way. `builds` has one for each driver of the pool. */
void fuzzer_set_drivers(struct fuzzer *f, const struct pool *pool, const int64_t *builds,
                        const struct strings *names);
/* If it is running already, that only starts a range of seeds again. */
int fuzzer_start(struct fuzzer *f, const struct fuzz_plan *plan, struct error *error);
void fuzzer_stop(struct fuzzer *f);

/* Whether it is running, and has time and seeds left. */
bool fuzzer_draws(const struct fuzzer *f);
uint64_t fuzzer_elapsed_ms(const struct fuzzer *f);
/* By clock_ms; 0 is never. */
uint64_t fuzzer_deadline(const struct fuzzer *f);
/* Whether work on a hang that may take so long is in proportion, and would end in time. */
bool fuzzer_affords_hang(const struct fuzzer *f, uint64_t cost_ms);
/* The driver whose turn it is. Returns 1; or 0 if they must all wait. */
int fuzzer_choose(struct fuzzer *f, struct store *store, struct fuzz_target **ret,
                  struct error *error);

void fuzzer_note_bug(struct fuzzer *f, int64_t bug);
/* So far: {"kernels", "invalid", "seconds", "drivers": [{"name", "kernels", "failures"}]} */
json_t *fuzzer_summary(const struct fuzzer *f);
