#include "check/engine/call.h"

#include "check/engine/findings.h"

#define LANE_ARGS_MAX 4
#define SAID_GROUP_SIZE (1u << 31)

bool call_check_set(const struct step *s)
{
    for (size_t i = 0; i < s->call->n_args; i++) {
        for (uint32_t k = 0; k < s->call->args[i].lanes; k++) {
            if (!lane_is_unset(step_arg(s, i) + k))
                continue;
            problem_unset(item_run(s->item), s->item, s->op, step_arg(s, i) + k,
                          s->call->args[i].is_pointer ? "is used in an address"
                                                      : "is passed to a builtin");
            if (!item_explores(s->item))
                item_run(s->item)->stop = true;
            return false;
        }
    }
    return true;
}

static const struct op *call_lanes(const struct op *op, struct item *item)
{
    const struct call *call = op->x.data;
    const size_t count = MIN(call->n_args, LANE_ARGS_MAX);
    for (struct step s = { item, op, call, 0 }; s.lane < call->result.lanes; s.lane++) {
        struct lane x[LANE_ARGS_MAX];
        const struct lane *unset = NULL;
        for (size_t i = 0; i < count; i++) {
            x[i] = step_arg(&s, i)[call->args[i].lanes > 1 ? s.lane : 0];
            unset = lane_is_unset(&x[i]) ? &x[i] : unset;
        }
        step_result(&s)[s.lane] = unset && !(call->builtin->flags & BUILTIN_TAKES_UNSET)
                                      ? (struct lane){ .tag = tag_make(UNSET, lane_cause(unset)) }
                                      : call->builtin->lane(&s, x);
    }
    return op + 1;
}

static const struct op *call_whole(const struct op *op, struct item *item)
{
    const struct step s = { item, op, op->x.data, 0 };
    if (s.call->builtin->flags & BUILTIN_NEEDS_SET && !call_check_set(&s))
        return NULL;
    return s.call->builtin->whole(&s) ? op + 1 : NULL;
}

/* If another execution may not come here, all its work-items may do something else. */
static const struct op *call_party(const struct op *op, struct item *item)
{
    const struct step s = { item, op, op->x.data, 0 };
    if (item_explores(item))
        return unsupported(item, op, "a meeting");
    if (s.call->builtin->flags & BUILTIN_NEEDS_SET && !call_check_set(&s))
        return NULL;
    item->state = ITEM_MEETS;
    item->next = op;
    return NULL;
}

op_fn *call_op(const struct builtin *builtin)
{
    return builtin->op      ? builtin->op
           : builtin->lane  ? call_lanes
           : builtin->whole ? call_whole
                            : call_party;
}

void call_needs_group_size(const struct op *op, const struct item *item)
{
    struct run *run = item_run(item);
    if (run->launch.has_local || run->n_groups == 1 || run->program->required_size[0] ||
        run->depends & SAID_GROUP_SIZE)
        return;
    run->depends |= SAID_GROUP_SIZE;
    run_find(run, FINDING_DOUBT, "group-size", op->site->line,
             "%s depends on the work-group size, which the case leaves to the driver; give "
             "local_size",
             op->site->builtin);
}

bool party_agrees(const struct party *p, size_t argument, const char *kind)
{
    const struct lane *first = slot(p->items[0], p->call->args[argument].slot);
    for (uint32_t i = 0; i < p->count; i++) {
        const struct lane *own = slot(p->items[i], p->call->args[argument].slot);
        if (own->bits != first->bits ||
            (lane_is_pointer(own) && (own->extra ^ first->extra) & OBJECT_MASK))
            return fatal(p->items[i], p->op, kind,
                         "gives %s another argument %zu than work-item %s does", p->call->name,
                         argument + 1,
                         item_label(item_run(p->items[0]), p->items[0]->global_id).text);
    }
    return true;
}
