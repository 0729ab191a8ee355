#include "check/engine/control.h"

#include <string.h>

#include "check/engine/branch.h"
#include "check/engine/cause.h"
#include "check/engine/explore.h"
#include "check/engine/findings.h"

/* Calls alone can take for ever, with no loop to count their steps. */
#define STEPS_UNACCOUNTED 100000

const struct op *op_jump(const struct op *op, struct item *item)
{
    item->steps += op->number;
    return arrive(item, op + op->x.targets[0]);
}

const struct op *op_if(const struct op *op, struct item *item)
{
    const struct lane *condition = slot(item, op->a);
    item->steps += op->number;
    if (UNLIKELY(condition->tag))
        return explore_branch(op, item);
    /* A real branch lets the processor guess the next op. */
    if (condition->bits)
        return arrive(item, op + op->x.targets[1]);
    return arrive(item, op + op->x.targets[0]);
}

const struct op *op_switch(const struct op *op, struct item *item)
{
    const struct lane *value = slot(item, op->a);
    item->steps += op->number;
    return lane_is_exact(value) ? arrive(item, branch_target(op, value->bits))
                                : explore_branch(op, item);
}

const struct op *op_call(const struct op *op, struct item *item)
{
    const struct function *f = op->x.data;
    const int32_t *arguments = op->y.data;
    for (size_t i = 0; i < f->n_parameters; i++) {
        const struct lane *from = slot(item, arguments[i]);
        if (f->parameters[i].lanes == 1 && UNLIKELY(lane_is_unset(from)))
            problem_unset(item_run(item), item, op, from, "is passed to a function");
        for (uint32_t k = 0; k < f->parameters[i].lanes; k++)
            slot(item, f->parameters[i].slot)[k] = from[k];
    }
    if (UNLIKELY(item->steps > STEPS_UNACCOUNTED) &&
        !(item_explores(item) ? explore_turn(item) : item_account(item, op)))
        return NULL;
    item->calls[item->depth++] = op;
    return item_run(item)->program->ops + f->entry;
}

const struct op *op_return(const struct op *op, struct item *item)
{
    item->steps += op->number;
    if (item->depth == 0) {
        if (item_explores(item))
            return unsupported(item, op, "paths that do not meet again");
        item->state = ITEM_DONE;
        item->next = op;
        return NULL;
    }
    const struct op *call = item->calls[--item->depth];
    if (!call->variant)
        return call + 1;
    struct lane *result = slot(item, call->to);
    for (uint32_t i = 0; i < op->lanes; i++)
        result[i] = slot(item, op->a)[i];
    if (UNLIKELY(lane_knowledge(result) == BLANK)) {
        problem(item, op, KIND_MISSING_RETURN, "%s", cause_get((uint32_t)op->x.mask)->reason->text);
        for (uint32_t i = 0; i < op->lanes; i++)
            result[i] = lane_free(0, (uint32_t)op->x.mask);
    }
    return call + 1;
}

/* Clang puts one after each switch that leaves a block, so it says nothing of an explored path. */
const struct op *op_unreachable(const struct op *op, struct item *item)
{
    return item_explores(item) ? NULL
                               : fatal(item, op, KIND_MISSING_RETURN,
                                       "reaches a place that the compiler takes to be unreachable");
}

const struct op *op_recursion(const struct op *op, struct item *item)
{
    return fatal(item, op, "recursion", "%s is called while it runs", (const char *)op->x.data);
}
