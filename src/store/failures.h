/* Finds the bug that a failure belongs to, or starts one. */
#pragma once

#include "store/outcomes.h"

/* For a driver bug, inside the transaction that stores its outcome. */
struct filing failure_file(struct store *store, const struct observation *seen);
