#include "check/engine/moves.h"

#include <inttypes.h>
#include <string.h>

#include "check/engine/cause.h"
#include "check/engine/findings.h"
#include "check/engine/join.h"

const struct op *op_move(const struct op *op, struct item *item)
{
    const struct lane *a = slot(item, op->a);
    struct lane *to = slot(item, op->to);
    /* Field by field, since a wide load waits long for the narrow stores that made the lane. */
    to->bits = a->bits;
    to->tag = a->tag;
    if (a->tag) {
        to->extra = a->extra;
        to->integer.lo = a->integer.lo;
        to->integer.hi = a->integer.hi;
    }
    return op + 1;
}

const struct op *op_move_lanes(const struct op *op, struct item *item)
{
    memmove(slot(item, op->to), slot(item, op->a), op->lanes * sizeof(struct lane));
    return op + 1;
}

const struct op *op_select(const struct op *op, struct item *item)
{
    const struct lane *condition = slot(item, op->c);
    if (UNLIKELY(lane_is_unset(condition)) && op->number)
        problem_unset(item_run(item), item, op, condition, "decides a choice");
    *slot(item, op->to) = lane_choose(condition, slot(item, op->a), slot(item, op->b),
                                      (struct slot_type){ op->width, op->variant });
    return op + 1;
}

const struct op *op_regroup(const struct op *op, struct item *item)
{
    const struct lane *from = slot(item, op->a);
    const uint32_t step = MIN(op->width, op->number);
    struct lane lanes[LANES_MAX];
    for (uint32_t i = 0; i < op->lanes; i++) {
        uint64_t bits = 0, known = 0;
        const struct lane *worst = NULL;
        for (uint32_t done = 0; done < op->width; done += step) {
            const uint32_t at = i * op->width + done, shift = at % op->number;
            const struct lane *l = &from[at / op->number];
            const uint64_t sure = lane_known(l, op->number) >> shift & width_mask(step);
            bits |= (l->bits >> shift & width_mask(step)) << done;
            known |= sure << done;
            if (sure != width_mask(step) && (!worst || lane_is_unset(l)))
                worst = l;
        }
        lanes[i] = lane_partly(bits, op->width, known, worst ? lane_cause(worst) : 0);
        if (worst && lane_is_unset(worst))
            lanes[i].tag = tag_make(UNSET, lane_cause(worst));
    }
    memcpy(slot(item, op->to), lanes, op->lanes * sizeof *lanes);
    return op + 1;
}

static bool index_is_bad(const struct op *op, struct item *item, bool writes)
{
    const struct lane *index = slot(item, op->b);
    const int64_t lane = sign_extend(index->bits, op->number);
    if (lane_is_unset(index)) {
        problem_unset(item_run(item), item, op, index, "is used in an address");
        item_run(item)->stop |= !item_explores(item);
        return true;
    }
    if (index->bits < op->lanes)
        return false;
    if (writes)
        fatal(item, op, KIND_OUT_OF_BOUNDS, "writes a vector with index %" PRId64 " of %u", lane,
              op->lanes);
    else
        fatal(item, op, KIND_OUT_OF_BOUNDS, "uses lane %" PRId64 " of a vector of %u", lane,
              op->lanes);
    return true;
}

const struct op *op_extract(const struct op *op, struct item *item)
{
    if (index_is_bad(op, item, false))
        return NULL;
    const struct lane *index = slot(item, op->b), *chosen = slot(item, op->a) + index->bits;
    *slot(item, op->to) = lane_is_exact(index) ? *chosen : lane_loosen(chosen, lane_cause(index));
    return op + 1;
}

const struct op *op_insert(const struct op *op, struct item *item)
{
    if (index_is_bad(op, item, true))
        return NULL;
    const struct lane index = *slot(item, op->b);
    struct lane *to = slot(item, op->to);
    to[index.bits] = *slot(item, op->a);
    for (uint32_t i = 0; !lane_is_exact(&index) && i < op->lanes; i++)
        to[i] = lane_loosen(&to[i], lane_cause(&index));
    return op + 1;
}

const struct op *op_blank(const struct op *op, struct item *item)
{
    for (uint32_t i = 0; i < op->lanes; i++)
        slot(item, op->to)[i] = (struct lane){ .tag = BLANK };
    return op + 1;
}

void lanes_read(struct item *item, const struct op *op, struct lane *lanes, uint32_t count,
                const struct reason *variable, bool by_name)
{
    uint32_t blank = 0;
    for (struct lane *l = lanes; l < lanes + count; l++) {
        if (lane_knowledge(l) == BLANK) {
            blank++;
            *l = (struct lane){ .bits = l->bits, .tag = UNSET };
        }
        if (l->tag == UNSET)
            l->tag = tag_make(UNSET, cause_at(op->site, variable));
    }
    if (by_name && blank == count)
        problem(item, op, KIND_UNINITIALISED, "%s is read before it is set", variable->text);
}

const struct op *op_read(const struct op *op, struct item *item)
{
    struct lane *to = slot(item, op->to);
    bool any = false;
    for (uint32_t i = 0; i < op->lanes; i++) {
        to[i] = slot(item, op->a)[i];
        any |= lane_is_unset(&to[i]);
    }
    if (UNLIKELY(any))
        lanes_read(item, op, to, op->lanes, op->x.data, op->variant);
    return op + 1;
}

const struct op *op_poison(const struct op *op, struct item *item)
{
    return fatal(
        item, op, "undefined-constant",
        "uses a constant that has no value: it divides by zero, overflows or does not fit");
}

const struct op *op_unsupported(const struct op *op, struct item *item)
{
    return unsupported(item, op, "%s", (const char *)op->x.data);
}
