/* Finds the work-group that a large launch fails in. */
#pragma once

#include "base/background.h"
#include "reduce/oracle.h"

/* Whether the search should start from one work-group of it. */
bool launch_is_large(const struct launch *l);

/* Puts one work-group in the place of a checked candidate that fails, if that fails alike. */
void groups_narrow(struct oracle *o, struct candidate **k);

/*
 * Most faults show in most work-groups, or at an edge. So where a check of the whole launch would
 * take long, a few of them are tried alone first. The whole runs beside them, unchecked.
 */
struct sampling {
    struct oracle *oracle;
    const struct kernel_case *whole;
    size_t tried;
    struct background running;
    uint32_t deadline_ms;
    struct execution *execution; /* of the whole; NULL if it may not run, or could not */
};

/* The next group that is worth a run, or NULL. The caller frees it. */
struct kernel_case *sampling_next(struct sampling *s);
/* Whether nothing says that the whole fails otherwise than this group, which the oracle aims at. */
bool sampling_agrees(struct sampling *s, const struct candidate *group);
void sampling_clear(struct sampling *s);
