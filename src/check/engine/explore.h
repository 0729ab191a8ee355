/* Branches that another execution may take the other way. */
#pragma once

#include "check/engine/run.h"

/* Where the work-item goes on from a branch whose condition is not exact. */
const struct op *explore_branch(const struct op *op, struct item *item);
const struct op *explore_join(struct item *item);
/* A path that is explored has gone round a loop. False if it must stop. */
bool explore_turn(struct item *item);
void exploration_free(struct exploration *e);

/* Every jump goes through here. */
HOT const struct op *arrive(struct item *item, const struct op *target)
{
    return UNLIKELY(target == item->join) ? explore_join(item) : target;
}
