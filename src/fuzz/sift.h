/*
 * A reduction costs as much as a hundred kernels, and most failures are of a cause that is known.
 * So a few more runs ask what a first run's failure needs, before the judge is given it.
 */
#pragma once

#include "fuzz/round.h"

enum sifted {
    SIFTED_NEW,    /* worth judging; the draw may now hold a plainer case that fails alike */
    SIFTED_REPEAT, /* it looks like a known bug, and this is not one of the few that are followed */
    SIFTED_REFUSAL, /* the driver refuses the case only under its settings, as it may */
};

/* For a round with a target, on which the draw's first run failed. Returns an enum sifted. */
int sift(const struct round *round, struct draw *d, struct error *error);
