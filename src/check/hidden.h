/* Kernels that a conditional leaves out. */
#pragma once

#include "check/answer.h"

#define KIND_HIDDEN "hidden-kernel"

/* Adds a note for each, with the option that would show it. The tree must have its directives. */
void hidden_note_kernels(const struct kernel_case *c, struct check *v);
/* The note about that kernel, or with NULL about any. NULL if there is none. */
const struct problem *hidden_find(const struct check *v, const char *kernel);
