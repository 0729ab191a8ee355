#include "check/engine/usage.h"

#include "check/engine/cell.h"
#include "check/engine/objects.h"

static bool is_used(const struct storage *s, uint64_t granule)
{
    return s->cells[CELLS_PLAIN][granule] ||
           (s->has_atomics &&
            (s->cells[CELLS_ATOMIC_WRITES][granule] || s->cells[CELLS_ATOMIC_READS][granule]));
}

static struct engine_footprint footprint_of_buffer(const struct object *o)
{
    uint64_t first = 0, end = ((o->size - 1) >> o->shift) + 1;
    while (end > 0 && !is_used(o->storage, end - 1))
        end--;
    while (first < end && !is_used(o->storage, first))
        first++;
    return (struct engine_footprint){ .start = first << o->shift,
                                      .end = MIN(end << o->shift, o->size) };
}

static struct engine_footprint footprint_of_image(const struct object *o)
{
    const struct engine_footprint bytes = footprint_of_buffer(o);
    const uint64_t row = o->size / o->image->height;
    uint64_t width = 0;
    for (uint64_t at = bytes.start; at < bytes.end; at++)
        if (at % row >= width && is_used(o->storage, at >> o->shift))
            width = at % row + 1;
    return (struct engine_footprint){ .end = width ? (bytes.end - 1) / row * row + width : 0 };
}

uint32_t usage_write_footprints(const struct run *run, struct buf *out)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < run->program->n_parameters; i++) {
        const struct object *o = &run->objects[object_of_parameter(run, i)];
        if (!objects_have_footprint(run, &run->args[i]) || !o->is_tracked || o->size == 0)
            continue;
        struct engine_footprint f = o->image ? footprint_of_image(o) : footprint_of_buffer(o);
        f.index = i;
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
