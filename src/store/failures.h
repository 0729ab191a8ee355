/* Finds the bug that a failure belongs to, or starts one. */
#pragma once

#include "store/observation.h"
#include "store/store.h"

/* For a driver bug, inside the transaction that stores its outcome. */
struct filing failure_file(struct store *store, const struct observation *seen);
