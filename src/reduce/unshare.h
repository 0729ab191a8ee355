/*
 * A work-item that reads what others have put in local memory cannot run alone. So that memory
 * becomes input buffers, which already hold something.
 */
#pragma once

#include "reduce/pass.h"

/*
 * Adds the source's part to an edit that leaves one work-item, and sets its `value`. `unfilled`
 * also deletes the statements that fill the memory. False if there is none, or it cannot be done.
 */
bool edit_unshare(const struct analysis *s, struct edit *e, bool unfilled);
/* The launch's part. */
void unshare_launch(struct launch *l, const struct edit *e);
