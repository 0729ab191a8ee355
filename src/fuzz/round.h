/* A few cases from one source, drawn and checked together so that they can share a program. */
#pragma once

#include "fuzz/fuzzer.h"
#include "store/store.h"

enum { ROUND_MAX = 8 };

struct round {
    struct fuzzer *fuzzer;
    struct store *store;
    struct helpers *helpers;
    const char *boot_id;
    struct fuzz_target *target; /* NULL in a range of seeds, which is for all */
    size_t source;
    char *settings; /* that its cases were given; or NULL */
    struct draw draws[ROUND_MAX];
    size_t count;
    uint64_t discarded, screened;
};

void round_clear(struct round *round);
/* Draws cases that steering lets through to the target, or else the plan's next seeds. */
int round_draw(struct round *round, struct error *error);
