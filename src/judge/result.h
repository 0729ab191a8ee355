/* What the judge is asked, and what it answers for one driver. */
#pragma once

#include "check/check.h"
#include "culprit/failure.h"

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
    uint32_t hang_seen_ms; /* if it hung, the deadline of that run; the retry has the full one */
    bool skips_rate;       /* once it has repeated, it is not run again to measure its rate */
    uint32_t jobs;         /* drivers run at once; 0 is 1 */

    struct check *check; /* of this case, with its launches, if the caller has one */
    /* One that passes spares its driver the run, and one that fails is made again. */
    struct first_run *first_runs;
    size_t n_first_runs;
    /*
     * For a caller that will have the failure confirmed later. A first run counts even if it fails,
     * nothing is repeated, and references are called only where the verdict needs them.
     */
    bool provisional;
    bool keeps_launches; /* no smaller launch is tried in place of one too large to check */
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
    bool met;         /* it passed and every output was judged, whatever the kernel's validity */
    bool met_in_part; /* or some of their values were, and the others are free */
    bool disagrees;   /* it passed, but drivers differ and nothing says which is right */

    /* The rest is set for a failure only. */
    /* The work-item that wrote the first wrong element of a captured launch, from 1; or 0. */
    uint64_t writer;
    bool lacks_second_opinion;   /* it is inconclusive for that reason alone */
    bool did_not_repeat;         /* or because no fresh worker failed alike */
    struct execution *execution; /* for a provisional judgement only */
    struct strings references;   /* the checker; then one driver of each stack, fastest first */
    char *summary;               /* the title without the names of the driver and the case */
    char *title; /* "rusticl: crash in ..."; for a wrong result, provisional until reduced */
    struct failure failure; /* with no signature if only a reduction can tell the cause */
    /*
     * {"outcome", "phase", "detail", "runs", "failures", "options" (as given to the driver),
     *  "settings": [those of the case that it had],
     *  "mismatch": null or {"launch", "kind": "value" | "printf" | "unwritten" | "guard",
     *      "argument", "type", "element", "differing", "total", "expected", "actual",
     *      "determined" (a count, or null), "range" (the text of one that it missed, or null),
     *      "window": {"start", "expected": [text], "actual": [text], "differs": [bool]}},
     *  "signal", "api_call", "backtrace": [text], "build_log", "log",
     *  "others": [{"driver", "version", "outcome", "detail"}], "votes": [text], "checks": [text]}
     * "expected" and "actual" are text: the first differing element, or all that was printed.
     */
    json_t *evidence;
    /* The case with the agreed results written in as expectations; NULL if it had them all. */
    struct kernel_case *settled;
};

void result_clear(struct result *r);
