/* An outcome on its way into the store, and what came of it. */
#pragma once

#include "judge/judge.h"

/* What one driver build did with one stored case. */
struct observation {
    const struct kernel_case *c;
    int64_t case_id, build_id;
    const struct result *result;
    int64_t reproducer_id; /* if `c` is that reproducer's reduced case; or 0 */
};

/* What an outcome meant. */
struct filing {
    int64_t bug; /* that it showed, or 0 */
    bool found;  /* that bug is a new one */
    bool regressed;
};
