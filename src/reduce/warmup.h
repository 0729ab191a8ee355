/*
 * Gives each job of the search a warm worker before it takes a candidate. Clones and lean builds
 * may lead a driver down other paths, so they are used only once the original has failed in one.
 */
#pragma once

#include "base/background.h"
#include "reduce/oracle.h"

struct warmup {
    struct oracle *oracle;
    struct background starting, fitting;
    atomic_bool may_clone;
    struct kernel_case *original;
};

/* Starts while the original is run for the first time. */
void warmup_begin(struct warmup *w, struct oracle *o);
/* Once the failure is known. Returns as soon as one job can begin. */
void warmup_fit(struct warmup *w, const struct candidate *original);
void warmup_clear(struct warmup *w);
