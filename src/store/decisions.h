/* What a person decides about a bug. Each returns 1, or 0 if the bug was already so. */
#pragma once

#include "store/store.h"

/* The keys, hits and reproducers of `bug` count for `of` from now on. */
int decide_duplicate(struct store *store, int64_t bug, int64_t of, struct error *error);
/* It goes on collecting hits, and is never filed. `reason` may be NULL. */
int decide_ignore(struct store *store, int64_t bug, const char *reason, struct error *error);
/* Undoes the two above, or a fix. */
int decide_reopen(struct store *store, int64_t bug, struct error *error);
/* Lets the bug's present reproducer, and whatever it is reduced to, leave the machine. */
int decide_approve(struct store *store, int64_t bug, struct error *error);
