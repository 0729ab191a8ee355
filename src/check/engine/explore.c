/*
 * All paths from the branch are followed as far as the block where they meet again. They change
 * slots, which are put back; what they would store to becomes free. The slots that they arrive with
 * are joined. Then our own path runs, and at that block its slots keep their bits and take what is
 * known from the join.
 *
 * A path that meets another such branch stops there, and its slots are joined with those of the
 * paths that stopped there before. Lanes that keep changing are made free, so loops end.
 */
#include "check/engine/explore.h"

#include <string.h>

#include "check/engine/branch.h"
#include "check/engine/findings.h"
#include "check/engine/join.h"

#define EXPLORATION_STEPS 200000
#define VISITS_BEFORE_WIDENING 3

struct stop {
    const struct op *branch;
    struct lane condition;
    struct lane *slots;
    uint64_t changes; /* to memory, when it was last gone on from */
    uint32_t visits;
    bool is_pending;
};

struct exploration {
    const struct function *function;
    struct lane *joined; /* NULL until a path has arrived */
    struct stop *stops;
    size_t n_stops;
    uint64_t steps_max;
    bool has_looped;
};

static void clear_stops(struct exploration *e)
{
    for (size_t i = 0; i < e->n_stops; i++)
        free(e->stops[i].slots);
    free(MOVE(e->stops));
    e->n_stops = 0;
}

void exploration_free(struct exploration *e)
{
    if (!e)
        return;
    clear_stops(e);
    free(e->joined);
    free(e);
}

static struct lane *copy_slots(struct item *item, const struct function *f)
{
    item->steps += f->n_lasting / 8;
    return xmemdup(slot(item, f->base), f->n_lasting * sizeof(struct lane));
}

static void set_slots(struct item *item, const struct function *f, const struct lane *slots)
{
    memcpy(slot(item, f->base), slots, f->n_lasting * sizeof *slots);
}

/* Returns whether less is known of `into` now. */
static bool join_lane(struct lane *into, const struct lane *l, struct slot_type type,
                      uint32_t cause, bool widens)
{
    if (type.width == 0 || lanes_alike(into, l))
        return false;
    /* On a path where it is not set, a valid kernel does not use it. */
    struct lane joined = lane_is_unset(into) ? *l
                         : lane_is_unset(l)  ? *into
                                             : lane_join(into, l, type, cause);
    if (lanes_alike(into, &joined) || lane_is_unset(&joined))
        return false;
    if (widens && lane_knowledge(&joined) == VAGUE) {
        joined.integer.lo = (uint64_t)INT64_MIN;
        joined.integer.hi = INT64_MAX;
    } else if (widens) {
        joined = lane_loosen(&joined, cause);
    }
    *into = joined;
    return true;
}

static bool join_slots(struct item *item, const struct function *f, struct lane *into, bool widens)
{
    bool changed = false;
    item->steps += f->n_lasting / 2;
    for (size_t i = 0; i < f->n_lasting; i++)
        changed |=
            join_lane(&into[i], slot(item, f->base) + i, f->lasting[i], item->unsure, widens);
    return changed;
}

static void stop_at(struct item *item, const struct op *branch)
{
    struct exploration *e = item->exploration;
    const struct lane *condition = slot(item, branch->a);
    struct stop *s = e->stops;
    while (s && s < e->stops + e->n_stops && s->branch != branch)
        s++;
    if (!s || s == e->stops + e->n_stops) {
        *PUSH(e->stops, e->n_stops) = (struct stop){ .branch = branch,
                                                     .condition = *condition,
                                                     .slots = copy_slots(item, e->function),
                                                     .is_pending = true };
        return;
    }
    if (e->has_looped)
        run_find_cause(item_run(item), FINDING_MAY_NOT_END, item->unsure,
                       "a loop is not known to end");
    const bool widens = ++s->visits >= VISITS_BEFORE_WIDENING && e->has_looped;
    s->is_pending |= join_slots(item, e->function, s->slots, widens);
    s->is_pending |= join_lane(&s->condition, condition, (struct slot_type){ branch->width, false },
                               item->unsure, widens);
    s->is_pending |= s->changes != item->group->changes;
}

static void follow(struct item *item, size_t stop, const struct op *target, uint32_t depth)
{
    set_slots(item, item->exploration->function, item->exploration->stops[stop].slots);
    item->depth = depth;
    item_interpret(item, arrive(item, target));
}

static void follow_all(struct item *item, size_t stop, uint32_t depth)
{
    const struct op *branch = item->exploration->stops[stop].branch;
    if (!branch->variant) {
        follow(item, stop, branch_target(branch, 0), depth);
        follow(item, stop, branch_target(branch, 1), depth);
        return;
    }
    const struct cases *cases = branch->x.data;
    const struct lane condition = item->exploration->stops[stop].condition;
    const struct interval may = lane_interval(&condition, branch->width, false);
    int128 matched = 0;
    for (size_t i = 0; i < cases->count; i++) {
        if (cases->choices[i].value < may.lo || cases->choices[i].value > may.hi)
            continue;
        matched++;
        follow(item, stop, branch + cases->choices[i].target, depth);
    }
    if (matched <= may.hi - may.lo)
        follow(item, stop, branch + cases->otherwise, depth);
}

/* The slots are left as they were. */
static struct exploration *explore(struct item *item, const struct op *branch, uint64_t steps_max)
{
    struct run *run = item_run(item);
    const struct item before = *item;
    struct exploration *e = xcalloc(1, sizeof *e);
    *e = (struct exploration){ .function = branch->y.data, .steps_max = steps_max };
    AUTO_FREE struct lane *slots = copy_slots(item, e->function);
    item->exploration = e;
    item->join = branch + branch->c;
    item->care |= CARE_EXPLORING;
    stop_at(item, branch);
    for (size_t i = 0; i < e->n_stops && !run->stop && !run->lost;) {
        if (!e->stops[i].is_pending) {
            i++;
            continue;
        }
        e->stops[i].is_pending = false;
        e->stops[i].changes = item->group->changes;
        follow_all(item, i, before.depth);
        if (item->steps > steps_max)
            run_lose(run, item->unsure);
        i = 0;
    }
    clear_stops(e);
    set_slots(item, e->function, slots);
    item->exploration = before.exploration;
    item->join = before.join;
    item->care = before.care;
    item->depth = before.depth;
    return e;
}

/* In a function that an explored path has called, there is no path of our own to run after. */
static const struct op *explore_within(const struct op *op, struct item *item)
{
    if (op->y.data == item->exploration->function) {
        stop_at(item, op);
        return NULL;
    }
    if (op->c == 0)
        return unsupported(item, op, "paths that do not meet again");
    struct exploration *e = explore(item, op, item->exploration->steps_max);
    const bool arrived = e->joined && !item_run(item)->lost && !item_run(item)->stop;
    if (arrived)
        set_slots(item, e->function, e->joined);
    exploration_free(e);
    return arrived ? op + op->c : NULL;
}

const struct op *explore_branch(const struct op *op, struct item *item)
{
    struct run *run = item_run(item);
    const struct lane condition = *slot(item, op->a);
    const struct op *ours = branch_target(op, condition.bits);
    if (item_explores(item))
        return explore_within(op, item);
    if (lane_is_unset(&condition))
        problem_unset(run, item, op, &condition, "decides a branch");
    if (lane_is_unset(&condition) || item->care & CARE_UNSURE || run->lost)
        return arrive(item, ours);
    item->unsure = lane_cause(&condition);
    if (op->c == 0) {
        run_lose(run, item->unsure);
        return ours;
    }
    exploration_free(MOVE(item->exploration));
    item->exploration = explore(item, op, item->steps + EXPLORATION_STEPS);
    if (run->stop)
        return NULL;
    item->care |= CARE_UNSURE;
    item->join = op + op->c;
    return arrive(item, ours);
}

const struct op *explore_join(struct item *item)
{
    struct exploration *e = item->exploration;
    const struct function *f = e->function;
    if (item_explores(item)) {
        if (e->joined)
            join_slots(item, f, e->joined, false);
        else
            e->joined = copy_slots(item, f);
        return NULL;
    }
    struct lane *slots = slot(item, f->base);
    for (size_t i = 0; e->joined && i < f->n_lasting; i++)
        if (!lane_is_unset(&e->joined[i]))
            slots[i] = lane_join(&slots[i], &e->joined[i], f->lasting[i], item->unsure);
    item->care &= ~(uint32_t)CARE_UNSURE;
    return MOVE(item->join);
}

bool explore_turn(struct item *item)
{
    item->exploration->has_looped = true;
    if (item->steps > item->exploration->steps_max)
        run_lose(item_run(item), item->unsure);
    return !item_run(item)->lost;
}
