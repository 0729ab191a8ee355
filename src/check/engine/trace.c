#include "check/engine/trace.h"

#include "base/frame.h"
#include "check/engine/shadow.h"

struct sample {
    const struct site *site;
    uint8_t bytes[LANES_MAX * sizeof(uint64_t)], last[LANES_MAX * sizeof(uint64_t)];
    uint32_t size; /* 0: none yet */
    bool from_traced_item;
};

void trace_begin(struct run *run)
{
    run->blocks_run = xcalloc(run->program->n_blocks + 1, sizeof *run->blocks_run);
    run->samples = xcalloc(run->program->n_samples + 1, sizeof *run->samples);
}

void trace_end(struct run *run)
{
    free(MOVE(run->blocks_run));
    free(MOVE(run->samples));
}

const struct op *op_ran(const struct op *op, struct item *item)
{
    item_run(item)->blocks_run[op->number] |= !item_explores(item);
    return op + 1;
}

static uint64_t flat_id(const struct item *item)
{
    const struct engine_launch *l = &item_run(item)->launch;
    uint64_t id = 0;
    for (size_t d = 3; d-- > 0;)
        id = id * l->global[d] + item->global_id[d] - l->offset[d];
    return id;
}

const struct op *op_sample(const struct op *op, struct item *item)
{
    struct sample *s = &item_run(item)->samples[op->number];
    if (item_explores(item))
        return op + 1;
    const bool traced = flat_id(item) == item_run(item)->launch.traced_item;
    if (s->size > 0 && !traced)
        return op + 1;
    const uint32_t size = op->width == 1 ? sizeof(int32_t) : op->width / 8;
    bool any = false;
    for (uint32_t i = 0; i < op->lanes; i++)
        any |= !lane_is_unset(slot(item, op->a) + i);
    for (uint32_t i = 0; any && i < op->lanes; i++) {
        const struct lane *l = slot(item, op->a) + i;
        bytes_put(s->last + i * size, size, lane_is_unset(l) ? 0 : l->bits);
    }
    if (any && !s->from_traced_item) {
        s->site = op->site;
        s->size = size * (op->lanes == 3 ? 4 : op->lanes);
        s->from_traced_item = traced;
        memcpy(s->bytes, s->last, s->size);
    }
    return op + 1;
}

static void write_place(const struct site *site, const struct sample *s, struct buf *out)
{
    frame_put_u32(out, site->line);
    frame_put_u32(out, site->column);
    frame_put_bytes(out, s ? s->bytes : (const uint8_t *)"", s ? s->size : 0);
    const bool has_changed = s && memcmp(s->bytes, s->last, s->size) != 0;
    frame_put_bytes(out, s ? s->last : (const uint8_t *)"", has_changed ? s->size : 0);
}

uint32_t trace_write(const struct run *run, struct buf *out)
{
    const struct program *p = run->program;
    uint32_t count = 0;
    const struct site *last = NULL;
    for (const struct site *s = p->sites; run->blocks_run && s < p->sites + p->n_sites; s++) {
        if (!s->column || !run->blocks_run[s->block] ||
            (last && last->line == s->line && last->column == s->column))
            continue;
        write_place(last = s, NULL, out);
        count++;
    }
    for (uint32_t i = 0; run->samples && i < p->n_samples; i++) {
        if (run->samples[i].size > 0) {
            write_place(run->samples[i].site, &run->samples[i], out);
            count++;
        }
    }
    return count;
}
