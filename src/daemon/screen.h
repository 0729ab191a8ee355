/*
 * A quick first look at generated kernels: one run on a driver, beside the checker's results. It
 * blames nobody. What it sees amiss is for the judge.
 */
#pragma once

#include "fuzz/sources/generator/generate.h"
#include "judge/judge.h"

enum { SCREEN_BATCH_MAX = 8 };

/* One kernel on one driver. */
struct glance {
    const struct recipe *recipe;
    const struct check *check; /* valid, so it may run on hardware */
    /* The screen sets the rest. */
    enum outcome outcome; /* wrong: it differs from the checker */
    char *signature;      /* NULL for a wrong result, and may be for others */
    char *skipped;        /* why, for that outcome */
    uint32_t duration_ms;
};

void glance_clear(struct glance *g);

/* How one driver's programs are put together. Zero but for the driver is a start. */
struct screen {
    const struct driver *driver;
    atomic_uint extra;    /* kernels to put in a program beside the first */
    atomic_uint fixed_ms; /* the cheapest build so far */
};

/* Fails as pool_run does. */
int screen_run(struct screen *s, struct helpers *helpers, struct glance *const *glances,
               size_t count, uint32_t deadline_ms, struct error *error);
