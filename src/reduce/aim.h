/* The state of the oracle, and what it keeps of the original. */
#pragma once

#include <pthread.h>

#include "blame/cure.h"
#include "culprit/failure.h"
#include "reduce/candidate.h"
#include "reduce/options.h"
#include "reduce/patience.h"
#include "reduce/stats.h"

/* The smallest trial of a hang that ended, but was slow and has a barrier on some paths. */
struct near_miss {
    struct kernel_case *c;
    uint32_t ms;
    atomic_uint tokens; /* 0 if there is none */
};

/* Whether a fresh worker fails a candidate whose spot may be stale. */
enum zeros { ZEROS_UNTRIED, ZEROS_SOUND, ZEROS_STALE };

struct oracle {
    struct helpers *helpers;
    const struct reduce_options *options;
    struct failure failure, failure_in_clone;
    struct target target;
    struct execution *sub_groups; /* of the original, for the target; may be NULL */
    /* The checker says what is right. A driver must agree too, once that has proved too little. */
    const struct driver *reference;
    bool in_compiler; /* it fails there at the launch of an invalid kernel, so any kernel will do */
    bool compiles;    /* clang accepts the original, so it must accept every candidate */
    bool has_kernel;  /* so must every candidate */
    size_t blemishes; /* doubts and warnings that the original had; a candidate may add none */
    uint64_t steps;
    uint32_t tries; /* for a failure that comes and goes */
    struct patience patience;
    bool may_batch;
    _Atomic enum zeros zeros;
    bool fresh_too;              /* a candidate must fail in a fresh worker as well */
    bool is_hasty;               /* the original has hung only until its first deadline */
    atomic_bool in_clones, lean; /* the short cuts that are taken */
    atomic_uint shortcut_hits, shortcut_misses; /* trials that took them all */
    atomic_bool first_is_idle; /* the worker that ran the original, which is no clone */
    struct cure cure;          /* a candidate must answer these switches as the original did */
    struct stats *stats;
    atomic_uint ready;    /* jobs that have a warm worker */
    atomic_uint lent;     /* of those, to other work than the search */
    atomic_uint start_ms; /* what it takes to get one */
    atomic_uint queries, builds;

    pthread_mutex_t lock; /* guards the rest */
    double fixed_ms;      /* the cheapest build so far */
    double each_ms;       /* what one more candidate adds to it, lately */
    struct near_miss near_miss;
    struct strings others; /* the other failures met */
};

void oracle_init(struct oracle *o, struct helpers *helpers, const struct reduce_options *options,
                 struct stats *stats);
void oracle_clear(struct oracle *o);

/* Makes this execution's failure the one to keep, and the candidate the measure of validity. */
void oracle_aim(struct oracle *o, const struct candidate *original, const struct execution *e);
/* No later candidate may take the checker much longer than this one. */
void oracle_fit_steps(struct oracle *o, const struct candidate *k);
/* In the form that compares with the original's, in that kind of worker. */
struct failure oracle_failure_of(const struct oracle *o, const struct execution *e);
size_t oracle_count_blemishes(const struct oracle *o, const struct candidate *k);
/* Whether a candidate's source is as sound as the original's. */
bool oracle_allows(const struct oracle *o, const struct candidate *k);
/* How long the phase took that the original fails in. */
uint32_t oracle_time_in_phase(const struct oracle *o, const struct execution *e);
/* Whether the failure leaves its worker unfit for another job. */
bool oracle_spends_workers(const struct oracle *o);
