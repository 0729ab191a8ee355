/* Edits that put many copies of a statement in its place. */
#pragma once

#include "reduce/pass.h"

void edit_repeat(const struct analysis *s, struct edit *e, const struct node *statement,
                 uint32_t copies);
/* At least that many, in a few lines of macros. False if the statement fits in none. */
bool edit_repeat_by_macros(const struct analysis *s, struct edit *e, const struct node *statement,
                           uint32_t copies);
