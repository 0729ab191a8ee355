/* The state of one reduction, its best cases so far, and what it tells its caller of them. */
#pragma once

#include "base/background.h"
#include "culprit/identity.h"
#include "reduce/confirm.h"
#include "reduce/regrow.h"
#include "reduce/scout.h"
#include "reduce/warmup.h"

#define HISTORY_MAX 32

struct reducer {
    struct reduce_options options;
    struct stats stats;
    struct oracle oracle;
    struct predicate predicate;
    struct search *search;
    uint64_t start, end;            /* by clock_ms; the end is that of the budget, or UINT64_MAX */
    const struct stop_scope *scope; /* the caller's */
    uint32_t saved_ms;              /* since the start, when the caller last got the best case */
    struct background ticker;
    struct warmup warmup;
    struct scout scout;

    struct regrowth regrowth;
    struct candidate *seed; /* what the best case was grown from; may be NULL */
    bool lengthened;        /* from there by an array, and not by copies */
    bool stretched;         /* the search has an array in it that was made a little longer */
    uint32_t missed_tokens; /* of the near miss that was probed last */
    uint32_t probed_tokens; /* when it was last probed for growth */

    /* The first case that is quick to build, and what cures it. */
    struct kernel_case *early;
    struct cure early_cure;
    struct background cure_finder;

    struct confirmation confirmation;
    bool confirmed;          /* the confirmation is of the best case */
    bool known;              /* it has turned into a bug that is known already */
    bool abandoned;          /* it backed up for good, so the result is not minimal */
    struct constructs cause; /* of the best case, once the search has ended */
    json_t *twin, *curve, *notes;

    /* The oracle's lock guards these. The history has the original, then ever smaller cases. */
    struct kernel_case *history[HISTORY_MAX];
    size_t n_history;
    struct reduce_progress progress;
};

/* Looks on while a search runs, and may stop it. */
struct watcher {
    struct reducer *reducer;
    struct stop_scope *search;
    bool objects; /* to the best case */
};

void reducer_init(struct reducer *s, struct helpers *helpers, const struct kernel_case *c,
                  const struct reduce_options *options, uint64_t start);
void reducer_clear(struct reducer *s);
/* Takes the candidate, which fails, and makes a new search. */
void reducer_start_from(struct reducer *s, struct candidate *k);
/* Takes the original, and starts from there or from as far as the scout has come. */
void reducer_start(struct reducer *s, struct candidate *original);
/* Names the stage that begins. */
void reducer_report(struct reducer *s, const char *stage);
void reducer_note(struct reducer *s, const char *note);
/* A copy, for another thread than the search's. */
struct kernel_case *reducer_copy_best(struct reducer *s);
uint32_t reducer_count_tokens(struct reducer *s);
struct reduced_failure reducer_describe(const struct reducer *s, const struct candidate *k);
