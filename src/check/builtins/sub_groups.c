/* What only sub-groups have: their ids, shuffles, ballots, and Intel's block reads and writes. */
#include "check/builtins/list.h"
#include "check/builtins/parties.h"
#include "check/engine/cause.h"
#include "check/engine/findings.h"
#include "check/engine/integer.h"
#include "check/engine/memory.h"
#include "check/engine/pointers.h"
#include "check/engine/real.h"

#define BALLOT_LANES 4

enum question { OWN_SIZE, MAX_SIZE, COUNT, ENQUEUED_COUNT, GROUP_ID, LOCAL_ID };

static uint32_t answer(const struct item *item, enum question question)
{
    const struct group *g = item->group;
    const uint32_t size = g->run->launch.sub_group_size, id = item->index / size;
    const uint32_t answers[] = {
        MIN(size, g->count - id * size),     size, (g->count - 1) / size + 1,
        (g->run->group_size - 1) / size + 1, id,   item->index % size
    };
    return answers[question];
}

static void give(const struct step *s, uint32_t lane, struct lane l)
{
    const uint32_t open = sub_groups_are_open(s->op, s->item);
    step_result(s)[lane] = open ? lane_loosen(&l, open) : l;
}

static bool ask(const struct step *s)
{
    give(s, 0, lane_exact(answer(s->item, s->call->variant)));
    return true;
}

/* The variant holds the relations of a bit's number to the work-item's own. */
static bool get_mask(const struct step *s)
{
    const uint32_t own = answer(s->item, LOCAL_ID), size = answer(s->item, OWN_SIZE);
    for (uint32_t lane = 0; lane < BALLOT_LANES; lane++) {
        uint64_t bits = 0, known = 0;
        for (uint32_t bit = 0; bit < 32; bit++) {
            const uint32_t id = 32 * lane + bit;
            const bool set = s->call->variant & (id == own  ? IS_EQUAL
                                                 : id > own ? IS_GREATER
                                                            : IS_LESS);
            bits |= (uint64_t)(set && id < size) << bit;
            known |= (uint64_t)(!set || id < size) << bit;
        }
        give(s, lane,
             lane_partly(bits, 32, known,
                         BECAUSE(s->op, "sub-group", "leaves the bits beyond the sub-group open")));
    }
    return true;
}

enum reading {
    READ_OWN,
    READ_CHOSEN,
    COUNT_ALL,
    COUNT_INCLUSIVE,
    COUNT_EXCLUSIVE,
    FIND_LOWEST,
    FIND_HIGHEST
};

static bool read_ballot(const struct step *s)
{
    const enum reading reading = s->call->variant;
    const uint64_t own = reading == READ_CHOSEN ? step_arg(s, 1)->bits : answer(s->item, LOCAL_ID);
    const uint64_t first = reading <= READ_CHOSEN ? own : 0;
    const uint64_t end = reading == COUNT_EXCLUSIVE ? own
                         : reading <= READ_CHOSEN || reading == COUNT_INCLUSIVE
                             ? own + 1
                             : answer(s->item, OWN_SIZE);
    uint32_t count = 0, lowest = 0, highest = 0,
             open = reading == READ_CHOSEN ? lane_cause(step_arg(s, 1)) : 0;
    for (uint64_t id = first; id < MIN(end, 32 * BALLOT_LANES); id++) {
        const struct lane *l = &step_arg(s, 0)[id / 32];
        open = open || lane_known(l, 32) >> id % 32 & 1 ? open : lane_cause(l);
        if (l->bits >> id % 32 & 1) {
            lowest = count++ ? lowest : (uint32_t)id;
            highest = (uint32_t)id;
        }
    }
    const uint32_t result = reading == FIND_LOWEST    ? lowest
                            : reading == FIND_HIGHEST ? highest
                                                      : count;
    const uint32_t cause = BECAUSE(s->op, "sub-group", "has no one answer for that ballot");
    if (open || (reading >= FIND_LOWEST && count == 0) || own >= answer(s->item, OWN_SIZE))
        give(s, 0, lane_free(result, open ? open : cause));
    else if (reading <= READ_CHOSEN && count)
        give(s, 0, lane_within(1, 32, (struct interval){ 1, UINT32_MAX }, cause));
    else
        give(s, 0, lane_exact(result));
    return true;
}

static bool ballot(const struct party *p)
{
    uint64_t bits[BALLOT_LANES] = { 0 }, open[BALLOT_LANES] = { 0 };
    uint32_t cause = 0;
    const struct lane zero = lane_exact(0);
    for (uint32_t i = 0; i < p->count && party_id(p, i) < 32 * BALLOT_LANES; i++) {
        const uint32_t id = party_id(p, i);
        const struct lane truth =
            integer_compare(32, false, party_arg(p, i, 0), &zero, IS_LESS | IS_GREATER);
        bits[id / 32] |= truth.bits << id % 32;
        open[id / 32] |= (uint64_t)(truth.tag != EXACT) << id % 32;
        cause = cause ? cause : lane_cause(&truth);
    }
    for (uint32_t i = 0; i < p->count; i++)
        for (uint32_t k = 0; k < BALLOT_LANES; k++)
            party_result(p, i)[k] = lane_partly(bits[k], 32, ~open[k], cause);
    return party_finish(p);
}

static bool elect(const struct party *p)
{
    const uint32_t cause = BECAUSE(p->op, "unspecified", "may give anything but zero for true");
    for (uint32_t i = 0; i < p->count; i++)
        *party_result(p, i) =
            i > 0 ? lane_exact(0) : lane_within(1, 32, (struct interval){ 1, UINT32_MAX }, cause);
    return party_finish(p);
}

enum shuffle {
    SHUFFLE_INDEX,
    SHUFFLE_XOR,
    SHUFFLE_UP,
    SHUFFLE_DOWN,
    SHUFFLE_ROTATE,
    SHUFFLE_INTEL_UP,
    SHUFFLE_INTEL_DOWN
};

/* The id that a work-item reads from, and which argument. Intel's two make one row of twice the
 * size. */
static int64_t source_of(const struct party *p, uint32_t item, uint32_t by, size_t *ret_argument)
{
    const int64_t own = party_id(p, item), size = item_run(p->items[0])->launch.sub_group_size;
    const int64_t cluster = p->call->n_args > 2 ? (int64_t)party_arg(p, item, 2)->bits : size;
    switch (p->call->variant) {
    case SHUFFLE_INDEX:
        return by;
    case SHUFFLE_XOR:
        return own ^ by;
    case SHUFFLE_UP:
        return own - by;
    case SHUFFLE_DOWN:
        return own + by;
    case SHUFFLE_ROTATE:
        return cluster <= 0
                   ? -1
                   : own - own % cluster + ((own + (int32_t)by) % cluster + cluster) % cluster;
    case SHUFFLE_INTEL_UP:
        *ret_argument = own >= by;
        return own >= by ? own - by : own - by + size;
    default:
        *ret_argument = own + by >= size;
        return own + by >= size ? own + by - size : own + by;
    }
}

static bool shuffle(const struct party *p)
{
    const size_t by_argument = p->call->variant >= SHUFFLE_INTEL_UP ? 2 : 1;
    for (uint32_t i = 0; i < p->count; i++) {
        const struct lane *by = party_arg(p, i, by_argument);
        size_t argument = 0;
        const uint32_t from =
            party_find(p, (uint64_t)source_of(p, i, (uint32_t)by->bits, &argument));
        const uint32_t open =
            from == p->count
                ? BECAUSE(p->op, "sub-group", "reads from a work-item that takes no part")
                : lane_cause(by);
        for (uint32_t k = 0; k < p->call->result.lanes; k++) {
            const struct lane l =
                from == p->count ? lane_exact(0) : party_arg(p, from, argument)[k];
            party_result(p, i)[k] = lane_is_unset(by) ? (struct lane){ .tag = by->tag }
                                    : open            ? lane_loosen(&l, open)
                                                      : l;
        }
    }
    return party_finish(p);
}

/* A work-item's lanes lie a sub-group apart. */
static bool move_block(const struct party *p)
{
    const bool writes = p->call->result.lanes == 0;
    const struct operand *type = writes ? &p->call->args[1] : &p->call->result;
    const uint32_t size = type->width / 8, stride = item_run(p->items[0])->launch.sub_group_size;
    if (!party_agrees(p, 0, KIND_BAD_ARGUMENT))
        return false;
    if (p->count < stride)
        return fatal(p->items[0], p->op, KIND_BAD_ARGUMENT, "%s needs a whole sub-group",
                     p->call->name);
    for (uint32_t i = 0; i < p->count; i++) {
        for (uint32_t k = 0; k < type->lanes; k++) {
            const struct lane at =
                pointer_move(party_arg(p, i, 0), (int64_t)(i + k * stride) * size);
            const struct transfer t = { type->width, 1, 0, 0,
                                        i + k > 0 ? size
                                        : writes  ? 16
                                                  : MAX(size, 4) };
            if (writes ? !memory_store(p->items[i], p->op, &at, t, &party_arg(p, i, 1)[k])
                       : !memory_load(p->items[i], p->op, &at, t, &party_result(p, i)[k]))
                return false;
        }
    }
    return party_finish(p);
}

static bool is_of_a_buffer(struct call *call)
{
    return call->n_args == (call->result.lanes == 0 ? 2u : 1u);
}

#define OWN(function, what) \
    .whole = function, .flags = BUILTIN_SUB_GROUP | BUILTIN_NEEDS_SET, .variant = (what)
#define SOME .flags = BUILTIN_SUB_GROUP | BUILTIN_SOME
#define SHUFFLE(kind) .party = shuffle, SOME | BUILTIN_ALONE, .variant = (kind)

static const struct builtin rows[] = {
    { "get_sub_group_size", OWN(ask, OWN_SIZE) },
    { "get_max_sub_group_size", OWN(ask, MAX_SIZE) },
    { "get_num_sub_groups", OWN(ask, COUNT) },
    { "get_enqueued_num_sub_groups", OWN(ask, ENQUEUED_COUNT) },
    { "get_sub_group_id", OWN(ask, GROUP_ID) },
    { "get_sub_group_local_id", OWN(ask, LOCAL_ID) },
    { "get_sub_group_eq_mask", OWN(get_mask, IS_EQUAL) },
    { "get_sub_group_ge_mask", OWN(get_mask, IS_GREATER | IS_EQUAL) },
    { "get_sub_group_gt_mask", OWN(get_mask, IS_GREATER) },
    { "get_sub_group_le_mask", OWN(get_mask, IS_LESS | IS_EQUAL) },
    { "get_sub_group_lt_mask", OWN(get_mask, IS_LESS) },
    { "sub_group_inverse_ballot", OWN(read_ballot, READ_OWN) },
    { "sub_group_ballot_bit_extract", OWN(read_ballot, READ_CHOSEN) },
    { "sub_group_ballot_bit_count", OWN(read_ballot, COUNT_ALL) },
    { "sub_group_ballot_inclusive_scan", OWN(read_ballot, COUNT_INCLUSIVE) },
    { "sub_group_ballot_exclusive_scan", OWN(read_ballot, COUNT_EXCLUSIVE) },
    { "sub_group_ballot_find_lsb", OWN(read_ballot, FIND_LOWEST) },
    { "sub_group_ballot_find_msb", OWN(read_ballot, FIND_HIGHEST) },
    { "sub_group_ballot", .party = ballot, SOME | BUILTIN_NEEDS_SET },
    { "sub_group_elect", .party = elect, SOME },
    { "*sub_group_shuffle", SHUFFLE(SHUFFLE_INDEX) },
    { "*sub_group_shuffle_xor", SHUFFLE(SHUFFLE_XOR) },
    { "sub_group_shuffle_up", SHUFFLE(SHUFFLE_UP) },
    { "sub_group_shuffle_down", SHUFFLE(SHUFFLE_DOWN) },
    { "sub_group_rotate", SHUFFLE(SHUFFLE_ROTATE) },
    { "sub_group_clustered_rotate", SHUFFLE(SHUFFLE_ROTATE) },
    { "intel_sub_group_shuffle_up", SHUFFLE(SHUFFLE_INTEL_UP) },
    { "intel_sub_group_shuffle_down", SHUFFLE(SHUFFLE_INTEL_DOWN) },
    { "intel_sub_group_block_*", .party = move_block, .flags = BUILTIN_SUB_GROUP,
      .accept = is_of_a_buffer },
};

BUILTIN_FAMILY(builtins_sub_groups, rows);
