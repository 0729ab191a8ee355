/* Gives each job of the search a warm worker before it takes a candidate. */
#pragma once

#include "base/background.h"
#include "reduce/oracle.h"

struct warmup {
    struct oracle *oracle;
    struct background starting, fitting;
    atomic_bool may_clone;
    atomic_uint *clones; /* counts them as they get ready */
};

/* Starts while the original is run for the first time. For `shortcuts` see shortcuts.h. */
void warmup_begin(struct warmup *w, struct oracle *o, bool shortcuts, atomic_uint *clones);
/* Once the failure is known. Returns as soon as one job can begin. */
void warmup_fit(struct warmup *w);
void warmup_clear(struct warmup *w);
