/* What a check has found so far. */
#pragma once

#include "check/findings.h"

struct tree;

enum check_answer {
    CHECK_UNSUPPORTED, /* the checker cannot run it, which says nothing against the kernel */
    CHECK_TOO_LARGE,   /* a launch did not end within the steps that it was given */
    CHECK_VALID,
    CHECK_INVALID,
};

enum severity {
    SEVERITY_UNDEFINED, /* the kernel is at fault */
    SEVERITY_DOUBTFUL,  /* correct drivers may differ or refuse it, so none is blamed */
    SEVERITY_NOTE,      /* it needs something that not every device has */
};

struct problem {
    enum severity severity;
    char *kind;
    uint32_t line; /* in the source; 0 if there is none */
    char *message;
};

struct check {
    enum check_answer answer;
    char *why; /* with what would settle it */
    struct problem *problems;
    size_t n_problems;
    struct tree *tree; /* of the source as the checker gets it; NULL if clang gave no answer */
    bool compiles;
    bool asks_the_device; /* the source tests macros that differ between devices */
    /* The rest is set once the checker has run. */
    struct kernel_case *checked; /* the case as it ran it */
    char *request;
    struct execution *execution;
    struct findings findings;

    uint64_t steps; /* of the longest launch */
};

void check_add(struct check *v, enum severity severity, const char *kind, uint32_t line,
               const char *format, ...) PRINTF(5, 6);
