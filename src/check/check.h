/*
 * Whether a case is free of undefined and unspecified behaviour. The source is checked first, by
 * clang and our own reading of its tree; then the launches are run on the checker.
 */
#pragma once

#include "check/answer.h"

void check_free(struct check *v);
DEFINE_CLEANUP(struct check, check_free)
#define AUTO_CHECK AUTO(check_freep) struct check

/* Instructions in one launch. The checker does a million or two in a second. */
#define STEPS_QUICK 2000000
#define STEPS_THOROUGH 20000000

struct check_options {
    uint64_t steps;
    bool trace; /* record what runs, and the values of one work-item */
    uint64_t traced_item;
};

/* Whether the answer is valid or invalid. */
bool check_is_settled(const struct check *v);

/* Leaves the answer invalid or unsupported. Fails only on a stop request, as all of these do. */
int check_source(struct checker *checker, const struct kernel_case *c, struct check **ret,
                 struct error *error);
/* Finishes the check. May be called again with more steps. */
int check_launches(struct checker *checker, const struct kernel_case *c,
                   const struct check_options *options, struct check *v, struct error *error);
/* Runs the checker once more, with more lines in the request. */
int check_rerun(struct checker *checker, const struct check *v, const char *more,
                struct execution **ret, struct error *error);

/* The results of a valid case, with a worker's bytes where the case leaves memory unwritten. */
int check_results(struct checker *checker, struct check *v, struct execution **ret,
                  struct error *error);
/* Whether a driver ran a valid case to its end, with the checker's results. */
bool check_agrees(const struct check *v, const struct execution *e);

/* The first problem of that severity, or NULL. */
const struct problem *check_find(const struct check *v, enum severity severity);
/* "line 12: data-race: ...", with the line and file as the user knows them. */
char *problem_describe(const struct problem *p, const struct kernel_case *c);

/* The first few doubtful problems, likewise; NULL if there are none. */
char *check_describe_doubts(const struct check *v, const struct kernel_case *c);

/* How the driver's compiler sees the case. It borrows from both. */
struct dialect dialect_of_driver(const struct driver *d, const struct kernel_case *c);
/* How a device with every feature sees it, at the version that most have. */
struct dialect dialect_of_case(const struct kernel_case *c);
/* The first error, or NULL. */
const struct diagnostic *first_error(const struct tree *tree);
