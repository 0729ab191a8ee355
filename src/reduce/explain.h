/* Tries the build options and the driver's own switches on a failing case, to see which hide it. */
#pragma once

#include "reduce/oracle.h"

struct explanation {
    struct strings hidden_by, not_hidden_by;
};

void explain_failure(struct oracle *o, const struct candidate *k, struct explanation *ret);
void explanation_clear(struct explanation *e);
