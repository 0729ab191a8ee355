#include "check/engine/blocks.h"

#include "check/engine/findings.h"
#include "check/engine/memory.h"
#include "check/engine/reach.h"
#include "check/engine/shadow.h"

static bool is_plain_private(const struct item *item, const struct reached *r, uint64_t size)
{
    return !item->care && !r->vague && !r->object->is_tracked && r->object->tags &&
           !((r->at | size) & ((1u << r->object->shift) - 1));
}

/* Struct copies are frequent in some kernels, and mostly of exact or blank bytes. */
static bool copy_quickly(const struct item *item, const struct reached *to,
                         const struct reached *from, uint64_t size)
{
    const struct object *o = to->object, *p = from->object;
    if (!is_plain_private(item, to, size) || from->vague || p->is_tracked)
        return false;
    if (!p->tags) {
        memmove(o->data + to->at, p->data + from->at, size);
        shadow_fill(o, to->at, size, EXACT);
    } else if (p->shift == o->shift && !((to->at ^ from->at) & 7) && !o->storage->sums) {
        memmove(o->data + to->at, p->data + from->at, size);
        memmove(o->storage->lo + to->at, p->storage->lo + from->at, size);
        memmove(o->storage->hi + to->at, p->storage->hi + from->at, size);
        memmove(&o->tags[to->at >> o->shift], &p->tags[from->at >> o->shift],
                (size >> o->shift) * sizeof *o->tags);
    } else {
        return false;
    }
    memset(&o->storage->cells[CELLS_PLAIN][to->at >> o->shift], 0,
           (size >> o->shift) * sizeof(uint64_t));
    return true;
}

bool block_copy(struct item *item, const struct op *op, const struct lane *to,
                const struct lane *from, uint64_t size, const uint32_t alignments[static 2])
{
    struct reached target, source;
    if (size == 0)
        return true;
    if (!reach(item, op, from, size, alignments[1], false, &source) ||
        !reach(item, op, to, size, alignments[0], true, &target))
        return false;
    item->steps += size / 16;
    if (copy_quickly(item, &target, &source, size))
        return true;
    for (uint64_t done = 0, step; done < size; done += step) {
        const struct lane p = pointer_move(from, (int64_t)done),
                          q = pointer_move(to, (int64_t)done);
        step = shadow_extent(source.object, source.at + done, size - done);
        const struct transfer t = { (uint8_t)(8 * step), 1, ACCESS_AS_IT_IS, 0, 1 };
        struct lane l;
        if (!memory_load(item, op, &p, t, &l) || !memory_store(item, op, &q, t, &l))
            return false;
        item->steps++;
    }
    return true;
}

static bool has_size(const struct op *op, struct item *item)
{
    return lane_is_exact(slot(item, op->c)) ||
           unsupported(item, op, "a copy whose size is not the same in every execution");
}

const struct op *op_copy(const struct op *op, struct item *item)
{
    const uint32_t alignments[] = { (uint32_t)op->x.mask, (uint32_t)op->y.mask };
    const struct op *blamed = op->variant && item->depth > 0 ? item->calls[item->depth - 1] : op;
    return has_size(op, item) && block_copy(item, blamed, slot(item, op->a), slot(item, op->b),
                                            slot(item, op->c)->bits, alignments)
               ? op + 1
               : NULL;
}

const struct op *op_fill(const struct op *op, struct item *item)
{
    const struct lane *to = slot(item, op->a), *byte = slot(item, op->b);
    const uint64_t size = slot(item, op->c)->bits;
    struct reached r;
    if (!has_size(op, item) ||
        (size > 0 && !reach(item, op, to, size, (uint32_t)op->x.mask, true, &r)))
        return NULL;
    for (uint64_t done = 0, step; done < size; done += step) {
        const struct lane p = pointer_move(to, (int64_t)done);
        step = byte->tag || size - done < 4 || (r.at + done) % 4 ? 1 : 4;
        const struct lane l = step == 1 ? *byte : lane_exact(byte->bits * 0x01010101);
        if (!memory_store(item, op, &p, (struct transfer){ (uint8_t)(8 * step), 1, 0, 0, 1 }, &l))
            return NULL;
        item->steps++;
    }
    return op + 1;
}

/* A path that is only explored leaves lives as they are, and its accesses ignore them. */
const struct op *op_declare(const struct op *op, struct item *item)
{
    const struct object *o = &item->objects[op->number];
    uint16_t *life = &o->lives[item->copy];
    if (!item_explores(item)) {
        *life = ((*life + 1) | 1) & LIFE_MASK;
        shadow_fill(o, o->stride * item->copy, o->size, BLANK);
        item->steps += o->size / 64;
        if (o->sealed)
            o->sealed[item->copy] = false;
    }
    *slot(item, op->to) = pointer_to(op->number | (uint32_t)*life << OBJECT_BITS);
    return op + 1;
}

const struct op *op_kill(const struct op *op, struct item *item)
{
    uint16_t *life = &item->objects[op->number].lives[item->copy];
    if (!item_explores(item))
        *life = ((*life | 1) + 1) & LIFE_MASK;
    return op + 1;
}

const struct op *op_seal(const struct op *op, struct item *item)
{
    if (!item_explores(item))
        item->objects[op->number].sealed[item->copy] = true;
    return op + 1;
}

const struct op *op_return_struct(const struct op *op, struct item *item)
{
    const struct lane *pointer = slot(item, op->a);
    struct reached r;
    if (item->care || !reach(item, op, pointer, op->number, 1, false, &r) ||
        !is_plain_private(item, &r, op->number))
        return item_run(item)->stop ? NULL : op + 1;
    const struct object *o = r.object;
    for (uint64_t g = r.at >> o->shift; g < (r.at + op->number) >> o->shift; g++)
        if (o->tags[g] != BLANK)
            return op + 1;
    memset(o->storage->lo + r.at, 0, op->number);
    shadow_fill(o, r.at, op->number, tag_make(UNSET, (uint32_t)op->x.mask));
    return op + 1;
}
