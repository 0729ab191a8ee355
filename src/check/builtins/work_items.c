/* Where a work-item is in its launch, and where a pointer is in memory. */
#include "check/builtins/list.h"
#include "check/engine/cause.h"
#include "check/engine/findings.h"
#include "check/engine/pointers.h"

enum question {
    GLOBAL_SIZE,
    GLOBAL_OFFSET,
    DIMENSIONS,
    GLOBAL_LINEAR_ID,
    /* The answers to the rest depend on the size of a work-group. */
    LOCAL_ID,
    LOCAL_SIZE,
    ENQUEUED_SIZE,
    GROUP_ID,
    GROUP_COUNT,
    LOCAL_LINEAR_ID,
};

static uint64_t answer(const struct item *item, enum question question, uint64_t d)
{
    const struct group *g = item->group;
    const struct engine_launch *l = &g->run->launch;
    const uint64_t *id = item->global_id;
    const bool exists = d < l->dimensions;
    switch (question) {
    case GLOBAL_SIZE:
        return exists ? l->global[d] : 1;
    case GLOBAL_OFFSET:
        return exists ? l->offset[d] : 0;
    case DIMENSIONS:
        return l->dimensions;
    case GLOBAL_LINEAR_ID:
        return ((id[2] - l->offset[2]) * l->global[1] + id[1] - l->offset[1]) * l->global[0] +
               id[0] - l->offset[0];
    case LOCAL_ID:
        return exists ? item->local_id[d] : 0;
    case LOCAL_SIZE:
        return exists ? g->size[d] : 1;
    case ENQUEUED_SIZE:
        return exists ? l->local[d] : 1;
    case GROUP_ID:
        return exists ? g->id[d] : 0;
    case GROUP_COUNT:
        return exists ? g->run->groups[d] : 1;
    default:
        return item->index;
    }
}

static void give(const struct op *op, struct item *item, uint64_t value)
{
    const struct lane *dimension = op->a ? slot(item, op->a) : NULL;
    struct lane *to = slot(item, op->to);
    to->bits = value & width_mask(op->width);
    to->tag = EXACT;
    if (UNLIKELY(dimension && dimension->tag))
        *to = lane_is_unset(dimension) ? (struct lane){ .tag = dimension->tag }
                                       : lane_free(to->bits, lane_cause(dimension));
}

static const struct op *ask(const struct op *op, struct item *item)
{
    if (op->variant >= LOCAL_ID)
        call_needs_group_size(op, item);
    give(op, item, answer(item, op->variant, op->a ? slot(item, op->a)->bits : 0));
    return op + 1;
}

static const struct op *get_global_id(const struct op *op, struct item *item)
{
    const uint64_t d = slot(item, op->a)->bits;
    give(op, item, d < 3 ? item->global_id[d] : 0);
    return op + 1;
}

static bool is_in(const struct step *s, enum address_space space)
{
    return lane_is_pointer(step_arg(s, 0)) &&
           pointer_object(s->item, step_arg(s, 0))->space == space;
}

/* The space is the object's, so only a pointer whose object is open gives an open answer. */
static void answer_of_pointer(const struct step *s, struct lane l)
{
    const struct lane *p = step_arg(s, 0);
    const bool open =
        lane_knowledge(p) == VAGUE ? p->tag & TAG_ANYWHERE : p->tag && !lane_is_pointer(p);
    *step_result(s) = open ? lane_loosen(&l, lane_cause(p)) : l;
}

static bool to_space(const struct step *s)
{
    answer_of_pointer(s, is_in(s, s->call->variant) ? *step_arg(s, 0) : lane_exact(0));
    return true;
}

static bool get_fence(const struct step *s)
{
    if (is_in(s, SPACE_LOCAL) || is_in(s, SPACE_GLOBAL))
        answer_of_pointer(s, lane_exact(is_in(s, SPACE_LOCAL) ? FENCE_LOCAL : FENCE_GLOBAL));
    else
        *step_result(s) =
            lane_free(0, BECAUSE(s->op, "unspecified", "may give any flags for private memory"));
    return true;
}

static const struct builtin rows[] = {
    { "get_global_id", .op = get_global_id },
    { "get_global_size", .op = ask, .variant = GLOBAL_SIZE },
    { "get_global_offset", .op = ask, .variant = GLOBAL_OFFSET },
    { "get_work_dim", .op = ask, .variant = DIMENSIONS },
    { "get_global_linear_id", .op = ask, .variant = GLOBAL_LINEAR_ID },
    { "get_local_id", .op = ask, .variant = LOCAL_ID },
    { "get_local_size", .op = ask, .variant = LOCAL_SIZE },
    { "get_enqueued_local_size", .op = ask, .variant = ENQUEUED_SIZE },
    { "get_group_id", .op = ask, .variant = GROUP_ID },
    { "get_num_groups", .op = ask, .variant = GROUP_COUNT },
    { "get_local_linear_id", .op = ask, .variant = LOCAL_LINEAR_ID },
    { "__to_global", .whole = to_space, .flags = BUILTIN_NEEDS_SET, .variant = SPACE_GLOBAL },
    { "__to_local", .whole = to_space, .flags = BUILTIN_NEEDS_SET, .variant = SPACE_LOCAL },
    { "__to_private", .whole = to_space, .flags = BUILTIN_NEEDS_SET, .variant = SPACE_PRIVATE },
    { "get_fence", .whole = get_fence, .flags = BUILTIN_NEEDS_SET },
};

BUILTIN_FAMILY(builtins_work_items, rows);
