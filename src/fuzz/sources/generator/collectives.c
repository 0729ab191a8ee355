/*
 * The functions of work-groups and sub-groups. Each is valid for any size of sub-group. Reals are
 * only moved, since their sums would be inexact, and a scan would start them at infinity.
 */
#include "fuzz/sources/generator/generator.h"
#include "fuzz/sources/generator/operations.h"

#define FOLDS "${reduce scan_inclusive scan_exclusive}"
#define WORD (SCALAR | WORD_OR_MORE)
#define PLAIN_UINT (SCALAR | UNSIGNED | BITS_32)
#define OWN_ID "get_sub_group_local_id()"
#define SIZE "get_sub_group_size()"
/* Any of its low two bits leads to an item that is there. */
#define SMALL_MASK SIZE " % 4U ? 0U : $x & 3U"

struct collective {
    uint64_t features;
    uint32_t traits;
    bool takes_some; /* not all of the sub-group need call it */
    const char *text;
};

static const struct collective of_groups[] = {
    { 0, WORD | INTEGER, false, "work_group_" FOLDS "_${min max}($e)" },
    { 0, WORD | UNSIGNED, false, "work_group_" FOLDS "_add($e)" },
    { 0, WORD | SIGNED, false, "work_group_" FOLDS "_add($e >> 8)" },
    { 0, PLAIN_UINT, false, "work_group_${any all}(($c) ? 1 : 0) != 0" },
    { 0, WORD, false, "work_group_broadcast($e, $@)" },
};

static const struct collective of_sub_groups[] = {
    { 0, WORD | INTEGER, false, "sub_group_" FOLDS "_${min max}($e)" },
    { 0, WORD | UNSIGNED, false, "sub_group_" FOLDS "_add($e)" },
    { 0, WORD | SIGNED, false, "sub_group_" FOLDS "_add($e >> 8)" },
    { 0, PLAIN_UINT, false, "sub_group_${any all}(($c) ? 1 : 0) != 0" },
    { 0, WORD, false, "sub_group_broadcast($e, ${0U $U} % " SIZE ")" },
    { 0, PLAIN_UINT, true,
      "$e + get_${sub_group_id sub_group_local_id sub_group_size num_sub_groups}()" },

    { FEATURE(SHUFFLES), SCALAR, false, "sub_group_shuffle($e, $x % " SIZE ")" },
    { FEATURE(SHUFFLES), SCALAR, false, "sub_group_shuffle_xor($e, " SMALL_MASK ")" },
    { FEATURE(SHUFFLES), PLAIN_UINT, true, "sub_group_ballot(($c) ? 1 : 0).x" },
    { FEATURE(SHUFFLES), PLAIN_UINT, true,
      "sub_group_ballot_${bit_count inclusive_scan exclusive_scan}"
      "(sub_group_ballot(($c) ? 1 : 0))" },
    { FEATURE(SHUFFLES), PLAIN_UINT, true, "sub_group_ballot_find_${lsb msb}((uint4)($x | 1U))" },
    { FEATURE(SHUFFLES), PLAIN_UINT, true, "sub_group_inverse_ballot((uint4)($U)) != 0" },
    { FEATURE(SHUFFLES), PLAIN_UINT, true, "get_sub_group_${eq lt le}_mask().x" },
    { FEATURE(SHUFFLES), SCALAR, true, "sub_group_broadcast_first($e)" },
    { FEATURE(SHUFFLES), 0, false, "sub_group_non_uniform_broadcast($e, $U % " SIZE ")" },

    { FEATURE(SUB_GROUP_ARITHMETIC), VECTOR, false, "sub_group_broadcast($e, $U % " SIZE ")" },
    { FEATURE(SUB_GROUP_ARITHMETIC), PROMOTED, false, "sub_group_" FOLDS "_${min max}($e)" },
    { FEATURE(SUB_GROUP_ARITHMETIC), SCALAR | INTEGER, true,
      "sub_group_non_uniform_" FOLDS "_${min max and or xor}($e)" },
    { FEATURE(SUB_GROUP_ARITHMETIC), SCALAR | UNSIGNED, true,
      "sub_group_non_uniform_" FOLDS "_${add mul}(($T)($e | #1))" },
    { FEATURE(SUB_GROUP_ARITHMETIC), PLAIN_UINT, true,
      "sub_group_non_uniform_" FOLDS "_logical_${and or xor}(($c) ? 2 : 0) != 0" },
    { FEATURE(SUB_GROUP_ARITHMETIC), PLAIN_UINT, true,
      "sub_group_non_uniform_${any all all_equal}(($c) ? 1 : 0) != 0" },
    { FEATURE(SUB_GROUP_ARITHMETIC), PLAIN_UINT, true, "sub_group_elect() != 0" },
    { FEATURE(SUB_GROUP_ARITHMETIC) | FEATURE(INTEL_SUB_GROUPS), SCALAR | INTEGER, true,
      "sub_group_clustered_reduce_${min max and or xor}($e, ${1U 2U 4U})" },
    { FEATURE(SUB_GROUP_ARITHMETIC), SCALAR, false,
      "sub_group_shuffle_up($e, min($x & 3U, " OWN_ID "))" },
    { FEATURE(SUB_GROUP_ARITHMETIC), SCALAR, false,
      "sub_group_shuffle_down($e, min($x & 3U, " SIZE " - 1U - " OWN_ID "))" },
    { FEATURE(SUB_GROUP_ARITHMETIC), SCALAR, false,
      "sub_group_rotate($e, " SIZE " == get_max_sub_group_size() ? (int)($U % 7U) - 3 : 0)" },

    { FEATURE(INTEL_SUB_GROUPS), BITS_32 | EVEN, false,
      "intel_sub_group_shuffle($e, $x % " SIZE ")" },
    { FEATURE(INTEL_SUB_GROUPS), BITS_32 | EVEN, false,
      "intel_sub_group_shuffle_xor($e, " SMALL_MASK ")" },
    { FEATURE(INTEL_SUB_GROUPS), BITS_32 | EVEN, false,
      "intel_sub_group_shuffle_${up down}($e, $e, " SIZE " == get_max_sub_group_size() ? $x % " SIZE
      " : 0U)" },
};

static const struct collective *pick_collective(struct generator *g, const struct collective *all,
                                                uint32_t count, struct value_type *ret_type)
{
    for (;;) {
        const struct collective *k = &all[pick(g, count)];
        *ret_type = k->traits == PLAIN_UINT || one_in(g, 8) ? UINT_TYPE : pick_type(g);
        if (has(g, k->features) && (k->traits & traits_of(*ret_type)) == k->traits) {
            g->used |= k->features;
            return k;
        }
    }
}

void write_collective(struct generator *g, struct context c)
{
    (void)c;
    const size_t start = g->out.length;
    for (uint32_t d = 0; d < g->launch->dimensions; d++)
        say(g, UINT_TYPE, "%s${0U $U} %% get_local_size(%u)", d > 0 ? ", " : "", d);
    g->subject = take_back(g, start);
    struct value_type type;
    const struct collective *k = pick_collective(g, of_groups, ARRAY_SIZE(of_groups), &type);
    declare(g, type, k->text);
}

/* The start is aligned to 16 bytes. */
static void write_block_read(struct generator *g)
{
    const struct value_type type = { SCALAR_UINT, 1U << pick(g, 3) };
    declare(g, type,
            keep(g, xasprintf("intel_sub_group_block_read$n(%s + %u)", g->input, 4 * pick(g, 16))));
}

void write_sub_group_call(struct generator *g, struct context c)
{
    const bool are_whole = g->sub_group_size && g->group_size % g->sub_group_size == 0 &&
                           !has(g, FEATURE(UNEVEN_GROUPS));
    if (are_whole && !c.helper && one_in(g, 16)) {
        write_block_read(g);
        return;
    }
    struct value_type type;
    const struct collective *k =
        pick_collective(g, of_sub_groups, ARRAY_SIZE(of_sub_groups), &type);
    if (!k->takes_some || c.helper || !one_in(g, 6)) {
        declare(g, type, k->text);
        return;
    }
    /* The driver chooses which items take part, so the result is free, and is kept apart. */
    const char *output = add_parameter(g, new_name(g), type, g->items, OUTPUT_COMPARED);
    say(g, type, "if ($c) %s[%s] = %s;", output, g->item, k->text);
}

/* Sub-groups of one work-group go their own ways. */
void write_sub_group_control(struct generator *g, struct context c)
{
    const char *counter = new_name(g);
    if (one_in(g, 2))
        fill(g, "if ((get_sub_group_id() + $U) & 1U)", UINT_TYPE, 0);
    else
        say(g, UINT_TYPE, "for (uint %s = 0; %s < (get_sub_group_id() + $U) %% 3U; %s++)", counter,
            counter, counter);
    c.company = SUB_GROUP;
    c.in_loop = false;
    write_block(g, c);
}

void write_sub_group_setup(struct generator *g)
{
    if (!has(g, FEATURE(SUB_GROUPS) | FEATURE(LOCAL_MEMORY)))
        return;
    g->sub_group_tile = new_name(g);
    buf_addf(&g->out, "local uint %s[%u];", g->sub_group_tile, 2 * g->group_size);
}

void write_sub_group_exchange(struct generator *g, struct context c)
{
    (void)c;
    const char *barrier = "sub_group_barrier(CLK_LOCAL_MEM_FENCE);";
    const char *first = "get_sub_group_id() * get_max_sub_group_size()";
    say(g, UINT_TYPE, "%s[%s + " OWN_ID "] = $E; %s", g->sub_group_tile, first, barrier);
    declare(g, UINT_TYPE,
            keep(g, xasprintf("%s[%s + (" OWN_ID " + %u) %% " SIZE "]", g->sub_group_tile, first,
                              1 + pick(g, 7))));
    buf_adds(&g->out, barrier);
}
