/* Finds the first of LLVM's optional passes with which a case fails. */
#pragma once

#include "blame/subject.h"
#include "culprit/culprit.h"

/*
 * Sets the pass, the stage that this is in, and the IR; returns whether there is one. *ret_early
 * says that it runs before the stack's work-group stage.
 */
bool passes_blame(const struct subject *s, struct culprit *c, bool *ret_early);
/* Sets the IR to that around a pass that bisection cannot skip, by its name for -print-after. */
void passes_print_around(const struct subject *s, const char *pass, struct culprit *c);
