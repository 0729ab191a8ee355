#include "check/engine/pointers.h"

#include <inttypes.h>

#include "base/random.h"
#include "check/engine/cause.h"
#include "check/engine/findings.h"
#include "check/engine/integer.h"
#include "check/engine/real.h"

#define ADDRESS_SHIFT 36
/* Offsets beyond this are not told apart. */
#define OFFSET_MAX ((int128)1 << 62)

static uint64_t address_of_object(const struct run *run, const struct object *o)
{
    const uint64_t rank = run->launch.reversed ? run->n_objects - o->owner : o->owner;
    const uint64_t odd = run->launch.reversed ? (random_mix(rank) & 0xff) | 1 : 0;
    const uint64_t base =
        run->program->pointer_width == 64 ? rank << ADDRESS_SHIFT : (rank % 0xfff + 1) << 20;
    return base + odd * o->alignment + o->start;
}

struct lane pointer_for_memory(const struct run *run, const struct object *objects,
                               const struct lane *l)
{
    if (!lane_is_pointer(l))
        return *l;
    const uint64_t address = address_of_object(run, &objects[l->extra & OBJECT_MASK]) + l->bits;
    return (struct lane){ .bits = address & width_mask(run->program->pointer_width),
                          .tag = l->tag,
                          .known = l->extra };
}

/* The object in whose part of the address space a number lies; 0 if there is none. */
static uint32_t object_at(const struct run *run, uint64_t address)
{
    const uint64_t rank =
        run->program->pointer_width == 64 ? address >> ADDRESS_SHIFT : address >> 20;
    if (rank == 0 || rank > run->n_objects)
        return 0;
    const uint64_t owner = run->program->pointer_width == 64 ? rank : rank - 1;
    return (uint32_t)((run->launch.reversed ? run->n_objects - owner : owner) % run->n_objects);
}

struct lane pointer_from_number(struct item *item, const struct lane *l)
{
    const struct run *run = item_run(item);
    const enum knowledge k = lane_knowledge(l);
    if (k == EXACT || k >= UNSET)
        return *l;
    const bool has_object = k >= ADDRESS && (l->known & OBJECT_MASK) < run->n_objects &&
                            item->objects[l->known & OBJECT_MASK].storage;
    struct lane p = { .tag = l->tag,
                      .extra = has_object ? (uint32_t)l->known : object_at(run, l->bits) };
    const struct object *o = pointer_object(item, &p);
    if (!o->storage)
        return lane_free(l->bits, lane_cause(l));
    p.bits =
        (uint64_t)sign_extend(l->bits - address_of_object(run, o), run->program->pointer_width);
    if (!has_object) {
        p.tag = tag_make(VAGUE, lane_cause(l)) | TAG_ANYWHERE;
        p.extra |= o->lives ? (uint32_t)o->lives[item->copy] << OBJECT_BITS : 0;
    } else if (k == ADDRESS) {
        p.tag = POINTER;
    }
    /* Memory keeps neither the range of a vague pointer nor the index of a stray one. */
    p.integer.lo = k == STRAY ? 0 : (uint64_t)INT64_MIN;
    p.integer.hi = k == STRAY ? 0 : INT64_MAX;
    return p;
}

static uint32_t address_cause(const struct op *op)
{
    return BECAUSE(op, "address-dependent", "takes a pointer for a number");
}

struct lane pointer_bytes_as_number(const struct op *op, const struct lane *l)
{
    if (lane_knowledge(l) == VAGUE)
        return lane_free(l->bits, lane_cause(l));
    const uint32_t cause = lane_knowledge(l) == ADDRESS ? lane_cause(l) : 0;
    return (struct lane){ .bits = l->bits,
                          .tag = tag_make(ADDRESS, cause ? cause : address_cause(op)),
                          .known = l->known };
}

static int128 clamped(int128 offset)
{
    return offset < -OFFSET_MAX ? INT64_MIN : offset > OFFSET_MAX ? INT64_MAX : offset;
}

struct lane pointer_add(const struct lane *pointer, const struct lane *index, uint32_t width,
                        int64_t scale)
{
    struct lane p = *pointer;
    p.bits += (uint64_t)sign_extend(index->bits, width) * (uint64_t)scale;
    const bool was_vague = lane_knowledge(pointer) == VAGUE;
    if (lane_is_unset(pointer) || (lane_is_exact(index) && !was_vague))
        return p;
    if (lane_is_unset(index))
        return (struct lane){ .bits = p.bits, .tag = tag_make(UNSET, lane_cause(index)) };
    if (!lane_is_pointer(pointer))
        return lane_free(p.bits, lanes_cause(pointer, index));
    const struct interval i = lane_interval(index, width, true);
    const int64_t lo = (int64_t)(was_vague ? pointer->integer.lo : pointer->bits);
    const int64_t hi = (int64_t)(was_vague ? pointer->integer.hi : pointer->bits);
    p.tag = was_vague ? pointer->tag : tag_make(VAGUE, lane_cause(index));
    p.integer.lo = (uint64_t)clamped(lo + MIN(i.lo * scale, i.hi * scale));
    p.integer.hi = (uint64_t)clamped(hi + MAX(i.lo * scale, i.hi * scale));
    return p;
}

struct lane pointer_move(const struct lane *pointer, int64_t bytes)
{
    const struct lane index = lane_exact((uint64_t)bytes);
    return pointer_add(pointer, &index, 64, 1);
}

/* A compiler knows how large a variable is, and may take a pointer that left it for anything. */
HOT void note_leaving(const struct item *item, struct lane *p)
{
    const struct object *o = pointer_object(item, p);
    if (UNLIKELY(p->bits > o->size) &&
        (p->extra & OBJECT_MASK) < item_run(item)->program->n_variables)
        p->tag |= TAG_OUTSIDE;
}

HOT void set_pointer(struct item *item, const struct op *op, uint64_t distance)
{
    const struct lane *a = slot(item, op->a);
    struct lane *to = slot(item, op->to);
    to->bits = a->bits + distance;
    to->tag = a->tag;
    to->extra = a->extra;
    if (op->variant & INDEX_KEPT)
        note_leaving(item, to);
}

/* A pointer outside its inner array is no fault until it is used, and a move may bring it back. */
static struct lane moved_slowly(const struct op *op, const struct lane *a, const struct lane *index,
                                uint32_t width, int64_t scale)
{
    struct lane p = pointer_add(a, index, width, scale);
    if (lane_knowledge(&p) == STRAY && op->variant & INDEX_FIRST && index->bits)
        p.tag = POINTER;
    return p;
}

COLD const struct op *offset_any(const struct op *op, struct item *item)
{
    const struct lane amount = lane_exact(op->x.mask);
    *slot(item, op->to) = moved_slowly(op, slot(item, op->a), &amount, 64, 1);
    return op + 1;
}

const struct op *op_offset(const struct op *op, struct item *item)
{
    if (UNLIKELY(lane_knowledge(slot(item, op->a)) != POINTER))
        return offset_any(op, item);
    set_pointer(item, op, op->x.mask);
    return op + 1;
}

COLD const struct op *index_any(const struct op *op, struct item *item)
{
    const struct lane *a = slot(item, op->a), *b = slot(item, op->b);
    const int64_t index = sign_extend(b->bits, op->width);
    struct lane p = moved_slowly(op, a, b, op->width, op->x.amount);
    if (lane_knowledge(&p) == POINTER && op->y.mask && (uint64_t)index >= op->y.mask) {
        p.tag = tag_make(STRAY, BECAUSE(op, KIND_OUT_OF_BOUNDS, "indexes outside an array"));
        p.integer.lo = (uint64_t)index;
        p.integer.hi = op->y.mask;
    } else if (lane_knowledge(&p) == POINTER && op->variant & INDEX_KEPT) {
        note_leaving(item, &p);
    }
    *slot(item, op->to) = p;
    return op + 1;
}

HOT const struct op *index_quickly(const struct op *op, struct item *item, uint32_t width)
{
    const struct lane *b = slot(item, op->b);
    const uint64_t index = (uint64_t)sign_extend(b->bits, width);
    if (UNLIKELY(lane_knowledge(slot(item, op->a)) != POINTER || b->tag || index > op->y.mask - 1))
        return index_any(op, item);
    set_pointer(item, op, index * op->x.mask);
    return op + 1;
}

static const struct op *index_by_int(const struct op *op, struct item *item)
{
    return index_quickly(op, item, 32);
}

static const struct op *index_by_long(const struct op *op, struct item *item)
{
    return index_quickly(op, item, 64);
}

op_fn *pointers_op_index(const struct op *op)
{
    return op->width == 32 ? index_by_int : op->width == 64 ? index_by_long : index_any;
}

static struct lane offset_of(const struct item *item, const struct lane *p)
{
    const int128 start = pointer_object(item, p)->start;
    if (lane_knowledge(p) != VAGUE)
        return lane_exact(p->bits + (uint64_t)start);
    return lane_within(
        p->bits + (uint64_t)start, 64,
        (struct interval){ start + (int64_t)p->integer.lo, start + (int64_t)p->integer.hi },
        lane_cause(p));
}

static bool is_open(const struct lane *p)
{
    return lane_knowledge(p) == VAGUE ? p->tag & TAG_ANYWHERE : !lane_is_pointer(p) && p->tag;
}

static struct lane compare_pointers(struct item *item, const struct op *op, const struct lane *a,
                                    const struct lane *b)
{
    const struct run *run = item_run(item);
    const uint64_t x = pointer_for_memory(run, item->objects, a).bits;
    const uint64_t y = pointer_for_memory(run, item->objects, b).bits;
    const bool truth = (x == y ? IS_EQUAL : x > y ? IS_GREATER : IS_LESS) & op->number;
    if (lane_is_unset(a) || lane_is_unset(b))
        return (struct lane){ .bits = truth,
                              .tag = tag_make(UNSET, lane_cause(lane_is_unset(a) ? a : b)) };
    if (is_open(a) || is_open(b))
        return lane_free(truth, lane_cause(is_open(a) ? a : b));
    if (!lane_is_pointer(a) || !lane_is_pointer(b))
        return lane_exact(truth);

    const struct object *o = pointer_object(item, a), *p = pointer_object(item, b);
    if (a->bits > o->size || b->bits > p->size) {
        const bool first = a->bits > o->size;
        problem(item, op, "pointer-outside",
                "compares a pointer at offset %" PRId64 " of %s, which has %" PRIu64
                " bytes; it may point only inside, or just past the end",
                (int64_t)(first ? a : b)->bits, (first ? o : p)->unset->text,
                (first ? o : p)->size);
        if (item_explores(item))
            return lane_free(truth, item->unsure);
    }
    const struct lane s = offset_of(item, a), t = offset_of(item, b);
    if (o == p || (o->owner == p->owner && !o->is_part && !p->is_part))
        return integer_compare(64, true, &s, &t, op->number);
    if (op->number != IS_EQUAL && op->number != (IS_LESS | IS_GREATER))
        return lane_free(truth, BECAUSE(op, "address-dependent",
                                        "compares pointers to different objects for order"));
    if (s.tag || t.tag || o->owner == p->owner || (a->bits == o->size && b->bits == 0) ||
        (b->bits == p->size && a->bits == 0) ||
        (o->space == SPACE_CONSTANT && p->space == SPACE_CONSTANT))
        return lane_free(truth, BECAUSE(op, "address-dependent",
                                        "compares pointers to objects that may touch or coincide"));
    return lane_exact(truth);
}

const struct op *op_pointer_compare(const struct op *op, struct item *item)
{
    *slot(item, op->to) = compare_pointers(item, op, slot(item, op->a), slot(item, op->b));
    return op + 1;
}

const struct op *op_pointer_to_number(const struct op *op, struct item *item)
{
    const struct lane *a = slot(item, op->a);
    struct lane l = pointer_for_memory(item_run(item), item->objects, a);
    if (lane_is_pointer(a)) {
        const struct object *o = pointer_object(item, a);
        l = pointer_bytes_as_number(op, &l);
        l.extra = o->alignment - 1;
    }
    *slot(item, op->to) =
        integer_resize(&l, item_run(item)->program->pointer_width, op->width, false);
    return op + 1;
}

const struct op *op_number_to_pointer(const struct op *op, struct item *item)
{
    *slot(item, op->to) = pointer_from_number(item, slot(item, op->a));
    return op + 1;
}

const struct op *op_narrow_space(const struct op *op, struct item *item)
{
    const struct lane *a = slot(item, op->a);
    if (lane_is_pointer(a) && pointer_object(item, a)->space != op->number)
        problem(item, op, "invalid-access", "casts a pointer to %s into another address space",
                pointer_object(item, a)->unset->text);
    *slot(item, op->to) = *a;
    return op + 1;
}
