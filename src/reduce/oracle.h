/* The predicate for real drivers: a candidate must be valid, and fail as the original did. */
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
struct predicate oracle_predicate(struct oracle *o);

/* Makes this execution's failure the one to keep, and the candidate the measure of validity. */
void oracle_aim(struct oracle *o, const struct candidate *original, const struct execution *e);
/* No later candidate may take the checker much longer than this one. */
void oracle_fit_steps(struct oracle *o, const struct candidate *k);
/* Runs a case on the driver under test, in a clone if the job leaves that open. */
int oracle_run(struct oracle *o, struct job job, struct execution **ret, struct error *error);
/* How long the phase took that the original fails in. */
uint32_t oracle_time_in_phase(const struct oracle *o, const struct execution *e);
/* The trial of an admitted candidate, from an execution of it. Sets its spot. */
enum trial oracle_weigh(struct oracle *o, struct candidate *k, const struct execution *e);
/* The same without a mark on the candidate, so that threads may share it. */
enum trial oracle_peek(struct oracle *o, const struct candidate *k, const struct execution *e);
/* Takes a candidate that has only its case through the gates before the driver. */
bool oracle_admit(struct oracle *o, struct candidate *k);
/* The same through every gate. */
enum trial oracle_try(struct oracle *o, struct candidate *k);
/* Whether an admitted candidate fails in the job's kind of worker, in any of so many tries. A case
 * in the job stands for it. */
bool oracle_fails_in(struct oracle *o, const struct candidate *k, struct job job, uint32_t tries);
/* The same in a worker that has run nothing, in as many tries as any. */
bool oracle_fails_when_fresh(struct oracle *o, const struct candidate *k);
/* Whether that driver runs an admitted candidate to the end, with allowed results. */
bool oracle_reference_agrees(struct oracle *o, const struct candidate *k, const struct driver *d);
/* The reference in use, or else one of another stack that can run so many steps; or NULL. */
const struct driver *oracle_pick_reference(const struct oracle *o, const struct kernel_case *c,
                                           uint64_t steps);
/* All other drivers than that. */
void oracle_list_spare_drivers(const struct oracle *o, const struct kernel_case *c, uint64_t steps,
                               struct strings *spare);
/* Of an admitted candidate that fails. */
struct cure oracle_find_cure(struct oracle *o, const struct candidate *k, uint32_t jobs);
bool oracle_cure_holds(struct oracle *o, const struct cure *cure, const struct candidate *k);
/* Whether the failure leaves its worker unfit for another job. */
bool oracle_spends_workers(const struct oracle *o);
/* The candidate's case, with the checker's results as its expectations. */
struct kernel_case *oracle_expect(const struct candidate *k);
