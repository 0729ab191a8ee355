/* Whether another build of a driver has a bug. */
#pragma once

#include "judge/helpers.h"
#include "judge/rate.h"

/* A bug, as it showed on one build. */
struct sighting {
    const struct kernel_case *c; /* with its right results written in, if the checker has none */
    const json_t *symptom;       /* as symptom_of gives it */
    const json_t *build;         /* as driver_json gives it */
    uint32_t passes;             /* in a row, which show that a build lacks it */
};

/*
 * What a failure has in common with the same on another build, where frames and values differ.
 * `evidence` is as in struct result.
 */
json_t *symptom_of(const json_t *evidence);
/* A run that ended is taken to be wrong. */
json_t *symptom_of_run(const struct execution *e);
/* Whether trying it may freeze a device that other people use. */
bool sighting_hangs_hardware(const struct sighting *s);

/* Unsettled: the build does not load, cannot run the case, or fails in another way. */
enum trial_result { TRIAL_UNTRIED, TRIAL_PASSES, TRIAL_FAILS, TRIAL_UNSETTLED };

const char *trial_result_name(enum trial_result result);

struct trial {
    enum trial_result result;
    char *detail;  /* one line; may be NULL */
    char *version; /* the driver's own string; NULL if it did not load */
    struct digest build;
    json_t *symptom; /* if it runs a trivial kernel and fails on the case; else NULL */
};

void trial_clear(struct trial *t);
#define AUTO_TRIAL AUTO(trial_clear) struct trial

/*
 * Loads the section's `icd`, with the section's environment over that of the sighting. `helpers`
 * is from helpers_for_checking, and serves one trial at a time; each build needs a name of its own.
 */
int trial_run(struct helpers *helpers, const struct sighting *s,
              const struct driver_config *section, struct trial *ret, struct error *error);
