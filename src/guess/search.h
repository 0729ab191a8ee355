/* Looks for a launch of one kernel that the checker accepts. */
#pragma once

#include "check/checker.h"
#include "guess/override.h"

struct guess {
    struct strings assumed; /* lines for the user */
    char *advice; /* set if no guess was valid: that it may be at fault, and which flag to give */
    struct strings
        cautions;     /* faults of launches that were dropped, and that may be the real ones */
    char *unlaunched; /* why a bare source, or one of its kernels, is only built */
    uint32_t unlaunched_line;
};

/* Adds the launch to the case: a valid one, or else the one that got furthest. */
int search_launch(struct checker *checker, const struct overrides *given, const struct tree *tree,
                  const struct node *kernel, struct kernel_case *c, struct guess *guess,
                  struct error *error);
