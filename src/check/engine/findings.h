/* What a launch has to say, and how it is cut short. Nothing is said of a path that is explored. */
#pragma once

#include "base/mem.h"
#include "check/engine/run.h"

#define KIND_OUT_OF_BOUNDS "out-of-bounds"
#define KIND_BAD_ARGUMENT "bad-argument"
#define KIND_MISSING_RETURN "missing-return"
#define KIND_FALSE_PROMISE "false-promise"
#define KIND_UNDEFINED_VALUE "undefined-value"

struct label {
    char text[80];
};

/* Said once for a kind and line. */
void run_find(struct run *run, enum finding_class class, const char *kind, uint32_t line,
              const char *format, ...) PRINTF(5, 6);
void run_forget_findings(struct run *run);
/* Ends the pass, for one with a new plan. Returns NULL, for an op to return. */
const struct op *run_again(struct run *run);
/* From here on nothing is known of any output. */
void run_lose(struct run *run, uint32_t cause);
/* A finding that says "line 12 ..., so `consequence`". */
void run_find_cause(struct run *run, enum finding_class class, uint32_t cause,
                    const char *consequence);

/* Undefined behaviour after which the launch goes on for a little, to find more. */
void problem(struct item *item, const struct op *op, const char *kind, const char *format, ...)
    PRINTF(4, 5);
/* These two stop the launch, or the path that is explored. They return NULL. */
const struct op *fatal(struct item *item, const struct op *op, const char *kind, const char *format,
                       ...) PRINTF(4, 5);
const struct op *unsupported(struct item *item, const struct op *op, const char *format, ...)
    PRINTF(3, 4);
/* An unset lane is used: `use` is such as "decides a branch". `op` may be NULL. */
void problem_unset(struct run *run, const struct item *item, const struct op *op,
                   const struct lane *l, const char *use);

/* Counts the work-item's steps against the launch. False if it must stop. */
bool item_account(struct item *item, const struct op *op);

/* "7" or "(7, 2)" */
struct label item_label(const struct run *run, const uint64_t id[static 3]);
/* " in lane 2"; "" for a scalar. */
struct label lane_label(uint32_t lane, uint32_t lanes);
