#include "check/plugin/order.h"

#include "base/str.h"

void order_place_group(struct run *run, const uint64_t id[3], const uint64_t size[3])
{
    for (size_t i = 0; i < 3; i++) {
        /* A smaller group at the edge can trade with no other. */
        const uint64_t full = run->range.global[i] / run->range.local[i];
        run->group.id[i] = run->request.perturb && id[i] < full ? full - 1 - id[i] : id[i];
        run->group.size[i] = size[i];
    }
}

void order_place_item(const struct run *run, struct item *item, const uint64_t local_id[3])
{
    const struct group *group = &run->group;
    uint64_t id[3];
    for (size_t i = 0; i < 3; i++) {
        item->local_id[i] = run->request.perturb ? group->size[i] - 1 - local_id[i] : local_id[i];
        id[i] = group->id[i] * run->range.local[i] + item->local_id[i];
        item->global_id[i] = id[i] + run->range.offset[i];
    }
    item->index = flat_index(id, run->range.global);
}

void order_check_id(struct run *run, struct site *site, struct lanes result)
{
    if (!run->request.perturb)
        return;
    const struct item *item = run->item;
    const bool global = str_starts(site->builtin, "get_global");
    if (site->n_operands == 0) {
        lane_set_word(result, global ? item->index : flat_index(item->local_id, run->group.size));
        return;
    }
    const uint64_t *local = str_eq(site->builtin, "get_group_id") ? run->group.id : item->local_id;
    const uint64_t axis = lane_unsigned(operand_value(site, 0), 0);
    if (axis < 3)
        lane_set_word(result, global ? item->global_id[axis] : local[axis]);
}
