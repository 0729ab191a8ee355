/* The scores of a sweep of the builtins, for people. */
#pragma once

#include "base/json.h"

/* Leaves out the builtins that must be exact and were, and those that have no bound. */
void builtin_table_print(const json_t *rows);
