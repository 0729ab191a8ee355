/* A case that fails on a driver, to be run there in many ways. Any thread may run it. */
#pragma once

#include "blame/cure.h"
#include "driver/stacks/compiler.h"
#include "judge/rate.h"
#include "judge/retrial.h"

/* For job.env: a worker that differs only in that nothing but blame uses it. */
#define TRIAL_WORKER "CLBUGD_TRIAL=1"

struct blame_options {
    const struct driver *driver;
    enum provenance provenance;
    struct rate rate;            /* of the failure; zero if it is steady, or was not measured */
    uint32_t jobs;               /* 0: one for each core */
    const json_t *not_hidden_by; /* switches that the caller has just seen fail; may be NULL */
    const struct kernel_case *original; /* that the case was reduced from; may be NULL */
    uint64_t deadline_ms;               /* as in struct release_search */
};

struct subject {
    struct helpers *helpers;
    const struct driver *driver;
    const struct compiler *compiler;
    struct retrial *retrial;
    const struct kernel_case *c;
    enum provenance provenance;
    const json_t *not_hidden_by;
    uint32_t jobs;
    uint32_t tries;  /* a cure counts after this many runs */
    bool is_erratic; /* its results differ between workers, so every other run gets a new one */

    char *target; /* NAME=VALUE in every run, if it fails only for another instruction set */
    const struct execution *plain; /* a run that failed */
    struct failure failure;
};

/* Runs nothing, and so leaves the failure unknown. -EDOM if the case may not run there. */
int subject_open(struct helpers *helpers, const struct kernel_case *c,
                 const struct blame_options *options, struct subject **ret, struct error *error);
void subject_free(struct subject *s);
DEFINE_CLEANUP(struct subject, subject_free)
#define AUTO_SUBJECT AUTO(subject_freep) struct subject

/* Runs it until it fails, and takes that for its failure. Returns 1, or 0 if it does not. */
int subject_reproduce(struct subject *s, struct error *error);
/* Whether it passes as often as a cure must, and twice at least. */
bool subject_passes(const struct subject *s);

/* What a run of the case shows, on whichever build of the driver. */
enum response subject_weigh(const struct subject *s, const struct execution *e);
/* One run. NULL if it could not be made. The job's case is filled in. */
struct execution *subject_run(const struct subject *s, struct job job);
/* As many runs as it takes to tell. *ret, unless that is NULL, gets the last one or NULL. */
enum response subject_try(const struct subject *s, struct job job, struct execution **ret);
/* The same for cure_find, with no patience for a hang: so only a cure is certain. */
cure_try_fn subject_probe;
/* The deadline of such a run. */
uint32_t subject_haste_ms(const struct subject *s);
