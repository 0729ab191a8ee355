/* Has the engine run the launches of a case. */
#pragma once

#include "check/answer.h"
#include "check/checker.h"

/* One core does a few hundred million in a second. */
#define STEPS_USUAL UINT64_C(4000000000)
/* A launch that was given those gets so many times more, if its first work-groups show it will do.
 */
#define STEPS_STRETCH 10

struct check_options {
    uint64_t steps;              /* instructions of clang's unoptimised code, for each launch */
    uint32_t threads;            /* 0 is 1 */
    const struct target *target; /* for its sub-group sizes; may be NULL */
    bool trace;                  /* record what runs, and the values of one work-item */
    bool writers;                /* which work-item wrote each component, as a trace has too */
    uint64_t traced_item;
    bool has_only_group; /* one work-group alone is run, by its flat index */
    uint64_t only_group;
    /* What a driver made of the source, as SPIR or SPIR-V, to run in place of clang's code. */
    const uint8_t *module;
    size_t module_size;
};

/*
 * The tree and the dialect are those of `source`. What is found goes to `into`, whose results are
 * there only if all launches are valid. `reversed` is as in wire.h.
 */
int requests_run(struct checker *checker, const struct kernel_case *c, const struct check *source,
                 const struct check_options *options, bool reversed, struct check *into,
                 struct error *error);
