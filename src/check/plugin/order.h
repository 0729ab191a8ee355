/*
 * Who each work-item is. Oclgrind always runs them in rising order, so under `perturb` they get
 * each other's ids: the first to run believes that it is the last, of the last group.
 */
#pragma once

#include "check/plugin/run.h"

void order_place_group(struct run *run, const uint64_t id[3], const uint64_t size[3]);
void order_place_item(const struct run *run, struct item *item, const uint64_t local_id[3]);
/* For get_global_id and its kin. */
check_fn order_check_id;

static inline uint64_t flat_index(const uint64_t id[3], const uint64_t size[3])
{
    return id[0] + size[0] * (id[1] + size[1] * id[2]);
}
