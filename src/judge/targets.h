/* Checks the case again for each driver that would compile other code, or may compute otherwise. */
#pragma once

#include "judge/witness.h"

/* For the zero target, or another. Fails only on a stop request. */
int targets_check(struct runs *h, const struct target *target, struct check **ret,
                  struct error *error);
/* Sets the witness's checks, by what is known of it so far: before it has run, and again after. */
void targets_fit(struct runs *h, struct witness *w);
void targets_clear(struct runs *h);
