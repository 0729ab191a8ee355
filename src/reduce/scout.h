/*
 * The first run is the longest of a reduction, and the other jobs would wait for it. So they search
 * meanwhile, on the guess that it will be a wrong result. Nobody hears of that unless it is.
 */
#pragma once

#include "base/background.h"
#include "reduce/oracle.h"
#include "reduce/search.h"

struct scout {
    const struct kernel_case *given;
    struct reduce_options options;
    struct oracle oracle;
    struct background running;
    char *source; /* that it started from */
    struct search *search;
    struct kernel_case **path; /* its ever smaller cases */
    size_t n_path;
};

/* It waits until its oracle is told of clones that are `ready`. */
void scout_begin(struct scout *s, const struct oracle *o, const struct kernel_case *c);
/* Once the oracle aims at the original. Gives the last case of the path, if the guess was right. */
struct candidate *scout_end(struct scout *s, struct oracle *o, const struct candidate *original);
void scout_clear(struct scout *s);
