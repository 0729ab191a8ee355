/* Runs a case and decides whose fault a failure is, by the rules in docs/verdicts.md. */
#pragma once

#include "check/check.h"
#include "culprit/failure.h"
#include "judge/helpers.h"

enum verdict { VERDICT_OK, VERDICT_DRIVER_BUG, VERDICT_INVALID_KERNEL, VERDICT_INCONCLUSIVE };

const char *verdict_name(enum verdict verdict);

enum provenance {
    CASE_GIVEN,    /* someone wrote it: its expectation is one vote */
    CASE_VERIFIED, /* shipped: valid, and its expectation is right */
    CASE_DERIVED,  /* generated, reduced or guessed: checked before it may run on hardware */
};

/* A run that the caller has made already, perhaps in a program that other kernels shared. */
struct first_run {
    const struct driver *driver;
    struct execution *execution; /* the judge takes it, and leaves NULL */
};

struct judge_options {
    enum provenance provenance;
    const struct strings *under_test; /* names; NULL or empty: all. The others are references */
    const struct strings *left_out;   /* not run at all, such as those known to hang; may be NULL */
    uint32_t min_runs;                /* a pass counts only after this many runs; 0 is 1 */
    bool confirming; /* it was seen to fail just now, so the first run is the one in a fresh worker
                      */
    bool skips_rate; /* once it has repeated, it is not run again to measure its rate */
    uint32_t jobs;   /* drivers run at once; 0 is 1 */

    struct check *check; /* of this case, with its launches, if the caller has one */
    /* One that passes spares its driver the run, and one that fails is made again. */
    struct first_run *first_runs;
    size_t n_first_runs;
    bool skips_hangs; /* there is no time for them: a first run that hung is `skip`, `inconclusive`
                       */
};

/* One driver under test on one case. */
struct result {
    const struct driver *driver;
    enum outcome outcome;
    enum phase phase;
    enum verdict verdict;
    char *detail; /* one line, never NULL; if inconclusive, why and what would settle it */
    uint32_t runs, failures; /* intermittent if they differ and neither is 0 */
    uint32_t duration_ms;    /* of one run */
    uint32_t line;           /* of an invalid kernel's first problem, in the user's file; or 0 */
    /* The rest is set for a failure only. */
    struct strings references; /* drivers that got it right, one for each stack, fastest first */
    char *summary;             /* the title without the names of the driver and the case */
    char *title; /* "rusticl: crash in ..."; for a wrong result, provisional until reduced */
    struct failure failure; /* with no signature if only a reduction can tell the cause */
    /*
     * {"outcome", "phase", "detail", "runs", "failures", "options" (as given to the driver),
     *  "mismatch": null or {"launch", "kind": "value" | "printf" | "unwritten" | "guard",
     *      "argument", "type", "element", "differing", "total", "expected", "actual",
     *      "window": {"start", "expected": [text], "actual": [text], "differs": [bool]}},
     *  "signal", "api_call", "backtrace": [text], "build_log", "log",
     *  "others": [{"driver", "version", "outcome", "detail"}], "votes": [text], "checks": [text]}
     * "expected" and "actual" are text: the first differing element, or all that was printed.
     */
    json_t *evidence;
    /* The case with the agreed results written in as expectations; NULL if it had them all. */
    struct kernel_case *settled;
};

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

/* How many passes in a row show that a failure seen at this rate is gone, and not just lucky. */
uint32_t judge_runs_to_clear(uint32_t runs, uint32_t failures);
