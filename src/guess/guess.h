/* Gives launches to source that came without any, and applies the command line to a case. */
#pragma once

#include "guess/search.h"

void guess_clear(struct guess *g);

/* Whether guess_launches has anything to do. It costs no process to ask. */
bool guess_is_needed(const struct kernel_case *c, const struct overrides *given);
/*
 * A bare case gets a launch for each kernel, and so does a chosen kernel that a header does not
 * launch. A header's launches take the overrides, and then lose their expectations.
 */
int guess_launches(struct checker *checker, const struct overrides *given, struct kernel_case *c,
                   struct guess *guess, struct error *error);
