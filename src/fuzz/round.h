/* A few cases, drawn and checked together so that they can share a program. */
#pragma once

#include "fuzz/fuzzer.h"

enum { ROUND_MAX = 8 };

/* One case on one driver. */
struct draw_run {
    bool wanted;
    struct execution *first_run; /* may be NULL */
};

struct draw {
    const struct source *source;
    struct source_case drawn;
    struct check *check; /* NULL for a case from a failing source */
    struct traits traits;
    struct draw_run *on; /* one for each of the fuzzer's targets */
};

struct round {
    struct fuzzer *fuzzer;
    struct store *store;
    struct helpers *helpers;
    struct draw draws[ROUND_MAX];
    size_t count;
};

void round_clear(struct round *round);
/* Draws cases that steering lets through to `target`; if that is NULL, the plan's next seeds. */
int round_draw(struct round *round, struct fuzz_target *target, struct error *error);
