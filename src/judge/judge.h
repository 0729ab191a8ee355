/* Runs a case and decides whose fault a failure is, by the rules in docs/verdicts.md. */
#pragma once

#include "judge/helpers.h"
#include "judge/rate.h"
#include "judge/result.h"

struct judgement {
    struct result *results; /* in the pool's order */
    size_t n_results;
};

void judgement_free(struct judgement *j);
DEFINE_CLEANUP(struct judgement, judgement_free)
#define AUTO_JUDGEMENT AUTO(judgement_freep) struct judgement

/* NULL if the driver was not under test, or `j` is NULL. */
const struct result *judgement_result(const struct judgement *j, const struct driver *d);

/*
 * A driver that is suspended or will not start gives `skip` and `inconclusive`. Fails only on a
 * stop request (-ECANCELED), or if a name under test is no driver's (-ENODEV).
 */
int judge_case(struct helpers *helpers, const struct kernel_case *c,
               const struct judge_options *options, struct judgement **ret, struct error *error);
