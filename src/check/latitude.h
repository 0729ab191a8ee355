/*
 * How far OpenCL lets the results of a case stray. Bounds on single operations say little about an
 * output, since errors cancel, grow and decide branches. So the checker runs the case several more
 * times, with every inexact operation moved as far as the specification allows, and an output may
 * stray as far as it moved.
 */
#pragma once

#include "check/check.h"
#include "check/compare.h"

#define WOBBLES 6

/* Zero allows nothing. */
struct latitude {
    const struct execution *base;
    struct execution *wobbled[WOBBLES];
    bool unknown; /* there is some, but the checker could not tell how much */
};

/* Costs nothing for a case whose arithmetic is exact. Borrows from `v`. */
int latitude_measure(struct checker *checker, const struct check *v, struct latitude *ret,
                     struct error *error);
void latitude_free(struct latitude *l);
#define AUTO_LATITUDE AUTO(latitude_free) struct latitude

/* Whether correct drivers could give both: equal, or apart by no more than OpenCL allows. */
bool latitude_allows(const struct latitude *l, const struct place *p, const uint8_t *want,
                     const uint8_t *got);
bool latitude_allows_component(const struct latitude *l, const struct place *p, size_t component,
                               const uint8_t *want, const uint8_t *got);
/* A tolerance in ULP that covers the latitude of a float output; 0 if it has none. */
uint64_t latitude_ulp(const struct latitude *l, const struct place *p);
/* Whether they differ where it allows anything, so that the difference says nothing. */
bool latitude_hides(const struct latitude *l, const struct place *p, const uint8_t *want,
                    const uint8_t *got);
