/*
 * A cell stands for the latest access of one kind to one granule, and for all others of that kind
 * that were not ordered before it. From the top: work-group, work-item, time, site, flags.
 */
#pragma once

#include "check/engine/run.h"

enum {
    CELL_WRITES = 1 << 0,
    CELL_ALSO_READ = 1 << 1, /* by the work-item that wrote */
    CELL_NARROW = 1 << 2,    /* an atomic whose scope is its work-group */
    CELL_SPREAD = 3 << 3,    /* over how many work-items: */
    SPREAD_SUB_GROUP = 1 << 3,
    SPREAD_GROUP = 2 << 3,
    SPREAD_LAUNCH = 3 << 3,
    CELL_SITE_SHIFT = 5,
};

HOT uint64_t cell_time(const struct run *run, uint64_t cell)
{
    return cell >> run->cell.time_shift & run->cell.time_mask;
}

HOT uint32_t cell_index(const struct run *run, uint64_t cell)
{
    return (uint32_t)((cell & width_mask(run->cell.group_shift)) >> run->cell.item_shift);
}

/* Its global id, less the launch's offset. An async copy gets that of the first in its group. */
static inline void cell_work_item(const struct run *run, uint64_t cell, uint64_t id[static 3])
{
    uint64_t group = cell >> run->cell.group_shift, index = cell_index(run, cell) % run->group_size;
    for (size_t d = 0; d < 3; d++) {
        const uint64_t start = group % run->groups[d] * run->launch.local[d];
        const uint64_t size = MIN(run->launch.local[d], run->launch.global[d] - start);
        id[d] = start + index % size;
        group /= run->groups[d];
        index /= size;
    }
}

HOT const struct site *cell_site(const struct run *run, uint64_t cell)
{
    return &run->program->sites[(cell & width_mask(run->cell.time_shift)) >> CELL_SITE_SHIFT];
}

HOT uint64_t cell_of(const struct item *item, const struct op *op)
{
    return item->stamp | (uint64_t)op->site->number << CELL_SITE_SHIFT;
}

HOT uint64_t stamp_of(const struct group *g, uint32_t index)
{
    const struct cell_layout *l = &g->run->cell;
    return g->index << l->group_shift | (uint64_t)index << l->item_shift | g->time << l->time_shift;
}

/* How far apart the work-items of a cell and this one are, as a spread; 0 if it is ordered. */
HOT uint64_t cell_conflict(const struct item *item, const struct object *o, uint64_t cell)
{
    const struct group *g = item->group;
    const struct run *run = g->run;
    const uint64_t differs = cell ^ item->stamp, spread = cell & CELL_SPREAD;
    if (!cell)
        return 0;
    /* Local memory has had other owners. */
    if (differs >> run->cell.group_shift)
        return o->space == SPACE_LOCAL ? 0 : SPREAD_LAUNCH;
    if (spread == SPREAD_LAUNCH)
        return SPREAD_LAUNCH;
    const uint64_t time = cell_time(run, cell);
    if (time < g->fenced[object_fence(o)] || (!spread && !(differs >> run->cell.item_shift)))
        return 0;
    const uint32_t size = run->launch.sub_group_size;
    if (spread == SPREAD_GROUP || !run->program->has_sub_groups ||
        cell_index(run, cell) / size != item->index / size)
        return SPREAD_GROUP;
    return time < item->sub_group_fenced[object_fence(o)] ? 0 : SPREAD_SUB_GROUP;
}
