/* Looks for a launch of one kernel that the checker accepts. */
#pragma once

#include "guess/guess.h"

/* Adds the launch to the case: a valid one, or else the one that got furthest. */
int search_launch(struct checker *checker, const struct overrides *given, const struct tree *tree,
                  const struct node *kernel, struct kernel_case *c, struct guess *guess,
                  struct error *error);
