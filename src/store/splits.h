/* Bugs that were taken for one, and turn out not to be. These run in the caller's transaction. */
#pragma once

#include "store/store.h"

/* After a blame of one of its reproducers: renews the bug's keys, and splits or joins by them. */
void splits_reconsider(struct store *store, int64_t bug);
/*
 * A duplicate has failed on this build. If it is another driver's, and the fix of the bug that it
 * points to has not reached it, it becomes a bug of its own.
 */
void splits_outlive_fix(struct store *store, int64_t member, int64_t build);
