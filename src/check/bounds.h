/* A driver's results, held against what a check has shown that OpenCL determines. */
#pragma once

#include "check/answer.h"
#include "check/compare.h"

enum allowance {
    ALLOWED,   /* within its range; or free, and as the checker has it */
    FORBIDDEN, /* determined, and outside */
    NOT_JUDGED /* free */
};

/* Whether the check has results for the place. The others here need that. */
bool bounds_exist(const struct check *v, const struct place *p);
/* Printed text is one component. */
size_t place_components(const struct place *p);
enum allowance bounds_allow(const struct check *v, const struct place *p, size_t component,
                            const uint8_t *got);
/* NULL if the component is exact. */
const struct problem *bounds_cause(const struct check *v, const struct place *p, size_t component);

/* In ULP, or in units for an integer. Infinity stands for a NaN in the wrong place, and for free.
 */
struct miss {
    double error;   /* from the checker's own result */
    double allowed; /* on that side of it; with no error, on the wider side */
};

/* Of a buffer's component. */
struct miss bounds_measure(const struct check *v, const struct place *p, size_t component,
                           const uint8_t *got);

struct tally {
    size_t total, determined, forbidden, not_judged;
    size_t first_forbidden;
    /* The cause most worth telling of a component that is not exact; or NULL. */
    const struct problem *cause;
    bool differs; /* that component is not as the checker has it */
};

struct tally bounds_tally(const struct check *v, const struct place *p, const uint8_t *got);
/* Whether a driver ran a valid case to its end, with results that are known to be allowed. */
bool bounds_admit(const struct check *v, const struct kernel_case *c, const struct execution *e);
/* The cause of a free component, among `kinds`; given `other`, of one in which that differs. */
const struct problem *bounds_find_free(const struct check *v, const struct place *p,
                                       const char *kinds, const uint8_t *other);

/* "1.4999999 to 1.5000001"; NULL for one that is exact or free. The caller frees it, as the next.
 */
char *bounds_describe_range(const struct check *v, const struct place *p, size_t component);
/* "drivers may differ here: line 12 ..." */
char *bounds_describe_cause(const struct problem *cause, const struct kernel_case *c);

/*
 * Writes the checker's results into `c`, a copy of the place's case, as its expectation with a
 * tolerance that covers their ranges. It does not if some are free, or if `got`, which may be NULL,
 * is forbidden and would pass.
 */
void bounds_expect(const struct check *v, const struct place *p, const uint8_t *got,
                   struct kernel_case *c);
