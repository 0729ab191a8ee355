/* Shrinks a failing case to a few lines that are valid and still fail in the same way. */
#pragma once

#include "culprit/keys.h"
#include "reduce/options.h"

struct reduction {
    struct kernel_case *reduced; /* with expectations; at worst, the original */
    bool complete;               /* false if the budget or a stop request cut it short */
    bool is_driver_bug;          /* the judge has said so of the reduced case */
    char *title;
    struct keys keys;
    json_t *evidence; /* as in struct result, for the reduced case; NULL after a stop request */
    /*
     * {"tokens_before", "tokens", "queries", "builds", "seconds", "complete",
     *  "curve": [[seconds, tokens]], "references": [name], "notes": [text], "constructs": [text],
     *  "cause": [the names of those that the failure needs, without types],
     *  "hidden_by": [option or NAME=VALUE], "not_hidden_by": [the same],
     *  "twin": null or {"source", "diff", "workaround": bool, "edit": text}}
     */
    json_t *summary;
    json_t *stats; /* as in stats.h */
};

void reduction_free(struct reduction *r);
DEFINE_CLEANUP(struct reduction, reduction_free)
#define AUTO_REDUCTION AUTO(reduction_freep) struct reduction

/*
 * -EDOM: there is nothing to reduce, and the message says why: the case passes, is invalid, has no
 * reference, or hangs on hardware. A stop request after the search began still gives the best so
 * far.
 */
int reduce_case(struct helpers *helpers, const struct kernel_case *c,
                const struct reduce_options *options, struct reduction **ret, struct error *error);
