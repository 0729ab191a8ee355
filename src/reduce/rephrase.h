/* Edits that keep a kernel's meaning but change what a compiler makes of it: possible workarounds.
 */
#pragma once

#include "reduce/pass.h"

/* Each edit's `name` says in words what it does. They come smallest first within each kind. */
void rephrase_propose(const struct analysis *s, struct edits *out);
