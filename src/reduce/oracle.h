/* The predicate for real drivers: a candidate must be valid, and fail as the original did. */
#pragma once

#include <pthread.h>

#include "culprit/failure.h"
#include "reduce/candidate.h"
#include "reduce/options.h"

struct oracle {
    struct helpers *helpers;
    const struct reduce_options *options;
    struct failure failure;
    struct target target;
    struct execution *sub_groups; /* of the original, for the target; may be NULL */
    /* The checker says what is right. A driver must agree too, once that has proved too little. */
    const struct driver *reference;
    bool in_compiler; /* it fails there at the launch of an invalid kernel, so any kernel will do */
    bool compiles;    /* clang accepts the original, so it must accept every candidate */
    bool has_kernel;  /* so must every candidate */
    size_t blemishes; /* doubts and warnings that the original had; a candidate may add none */
    uint64_t steps;
    uint32_t tries;       /* for a failure that comes and goes */
    uint32_t patience_ms; /* the deadline; for a hang, the shortest that it may adapt to */
    bool may_batch;
    bool unoptimised_too; /* a candidate must fail under -cl-opt-disable as well */
    atomic_uint queries, builds;

    pthread_mutex_t lock;  /* guards the rest */
    double fixed_ms;       /* the cheapest build so far */
    double each_ms;        /* what one more candidate adds to it, lately */
    double usual_ms;       /* what a candidate that does not hang takes */
    struct strings others; /* the other failures met */
};

void oracle_init(struct oracle *o, struct helpers *helpers, const struct reduce_options *options);
void oracle_clear(struct oracle *o);
struct predicate oracle_predicate(struct oracle *o);

/* Makes this execution's failure the one to keep, and the candidate the measure of validity. */
void oracle_aim(struct oracle *o, const struct candidate *original, const struct execution *e);
/* No later candidate may take the checker much longer than this one. */
void oracle_fit_steps(struct oracle *o, const struct candidate *k);
/* Runs a case on the driver under test. */
int oracle_run(struct oracle *o, struct job job, struct execution **ret, struct error *error);
/* The trial of an admitted candidate, from an execution of it. Sets its spot. */
enum trial oracle_weigh(struct oracle *o, struct candidate *k, const struct execution *e);
/* The same without a mark on the candidate, so that threads may share it. */
enum trial oracle_peek(struct oracle *o, const struct candidate *k, const struct execution *e);
/* Takes a candidate that has only its case through every gate. */
enum trial oracle_try(struct oracle *o, struct candidate *k);
/* Whether that driver runs an admitted candidate to the end, with allowed results. */
bool oracle_reference_agrees(struct oracle *o, const struct candidate *k, const struct driver *d);
/* The trial of an admitted candidate on the driver under test, with -cl-opt-disable. */
enum trial oracle_try_unoptimised(struct oracle *o, const struct candidate *k);
/* The candidate's case, with the checker's results as its expectations. */
struct kernel_case *oracle_expect(const struct candidate *k);
