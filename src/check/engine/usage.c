#include "check/engine/usage.h"

#include "check/engine/cell.h"
#include "check/engine/objects.h"

static bool is_used(const struct storage *s, uint64_t granule)
{
    return s->cells[CELLS_PLAIN][granule] ||
           (s->has_atomics &&
            (s->cells[CELLS_ATOMIC_WRITES][granule] || s->cells[CELLS_ATOMIC_READS][granule]));
}

uint32_t usage_write_footprints(const struct run *run, struct buf *out)
{
    uint32_t count = 0;
    for (uint32_t i = 0; objects_have_footprints(run) && i < run->program->n_parameters; i++) {
        const struct object *o = &run->objects[object_of_parameter(run, i)];
        if (run->args[i].kind != ARG_BUFFER || !o->is_tracked || o->size == 0)
            continue;
        uint64_t first = 0, end = ((o->size - 1) >> o->shift) + 1;
        while (end > 0 && !is_used(o->storage, end - 1))
            end--;
        while (first < end && !is_used(o->storage, first))
            first++;
        const struct engine_footprint f = { i, first << o->shift, MIN(end << o->shift, o->size) };
        buf_add(out, &f, sizeof f);
        count++;
    }
    return count;
}

uint32_t usage_writer(const struct run *run, const struct object *o, uint64_t at)
{
    if (!o->is_tracked)
        return NO_WRITER;
    uint64_t cell = o->storage->cells[CELLS_PLAIN][at >> o->shift], id[3], flat = 0;
    if (!(cell & CELL_WRITES) && o->storage->has_atomics)
        cell = o->storage->cells[CELLS_ATOMIC_WRITES][at >> o->shift];
    if (!(cell & CELL_WRITES))
        return NO_WRITER;
    cell_work_item(run, cell, id);
    for (size_t d = 3; d-- > 0;)
        flat = flat * run->launch.global[d] + id[d];
    return (uint32_t)MIN(flat, NO_WRITER);
}
