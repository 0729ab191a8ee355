/* One case on its way from a source to the judge. */
#pragma once

#include "fuzz/sources/source.h"
#include "fuzz/traits.h"

/* One case on one driver. */
struct draw_run {
    bool wanted;
    struct execution *first_run; /* may be NULL */
};

struct draw {
    size_t source; /* that a find counts for */
    struct source_case drawn;
    bool is_as_stored;   /* it came from the store, and is neither changed nor passed over */
    bool is_as_drawn;    /* if not, no seed stands for it */
    struct check *check; /* NULL for a case from a failing source */
    struct traits traits;
    char *equivalence;   /* that it contradicts its parent, in words; or NULL */
    struct draw_run *on; /* one for each of the fuzzer's targets */
    size_t n_on;
};

void draw_clear(struct draw *d);
bool draw_has_no_seed(const struct draw *d);
/* Gives it a record, without its text, unless it has one. */
int draw_store(struct draw *d, struct store *store, struct error *error);
/* Takes another case that fails in its place, with its check. */
void draw_replace(struct draw *d, struct kernel_case *c, struct check *check);
