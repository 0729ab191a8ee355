#include "check/builtins/parties.h"

#include "check/engine/cause.h"

uint32_t party_id(const struct party *p, uint32_t item)
{
    const uint32_t index = p->items[item]->index;
    return p->call->builtin->flags & BUILTIN_SUB_GROUP
               ? index % item_run(p->items[0])->launch.sub_group_size
               : index;
}

uint32_t party_find(const struct party *p, uint64_t id)
{
    if (p->count == p->size)
        return id < p->count ? (uint32_t)id : p->count;
    uint32_t i = 0;
    while (i < p->count && party_id(p, i) != id)
        i++;
    return i;
}

/* Every driver fills them in order, but some start afresh with each row. */
uint32_t sub_groups_are_open(const struct op *op, const struct item *item)
{
    const struct group *g = item->group;
    call_needs_group_size(op, item);
    if (g->size[0] == g->count || g->size[0] % g->run->launch.sub_group_size == 0)
        return 0;
    return BECAUSE(op, "sub-group",
                   "depends on how the driver cuts rows of work-items into sub-groups");
}

bool party_finish(const struct party *p)
{
    uint32_t open = 0;
    call_needs_group_size(p->op, p->items[0]);
    if (p->call->builtin->flags & BUILTIN_SUB_GROUP)
        open = sub_groups_are_open(p->op, p->items[0]);
    if (!open && p->count < p->size && !(p->call->builtin->flags & BUILTIN_ALONE))
        open = BECAUSE(p->op, "sub-group",
                       "depends on which work-items a driver runs together after a branch");
    for (uint32_t i = 0; open && i < p->count; i++)
        for (uint32_t k = 0; k < p->call->result.lanes; k++)
            party_result(p, i)[k] = lane_loosen(&party_result(p, i)[k], open);
    return true;
}
