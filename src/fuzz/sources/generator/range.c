/*
 * The launches, and an item's place in them. Whatever the shape of the range, the rest of a kernel
 * sees flat ids that count from 0.
 */
#include <inttypes.h>

#include "fuzz/sources/generator/generator.h"

struct range {
    uint32_t dimensions, global[3], local[3];
};

/* Sizes that fill a vector unit, and sizes that leave a remainder. */
static const struct range lines[] = {
    { 1, { 16 }, { 8 } },  { 1, { 16 }, { 4 } },  { 1, { 24 }, { 8 } },  { 1, { 32 }, { 16 } },
    { 1, { 18 }, { 6 } },  { 1, { 16 }, { 16 } }, { 1, { 64 }, { 32 } }, { 1, { 40 }, { 20 } },
    { 1, { 33 }, { 33 } }, { 1, { 4 }, { 1 } },   { 1, { 8 }, { 2 } },   { 1, { 34 }, { 17 } },
};
static const struct range boxes[] = {
    { 2, { 8, 4 }, { 4, 2 } },       { 2, { 2, 8 }, { 1, 8 } },
    { 2, { 6, 4 }, { 3, 2 } },       { 2, { 16, 2 }, { 8, 2 } },
    { 2, { 17, 2 }, { 17, 2 } },     { 2, { 16, 3 }, { 16, 1 } },
    { 2, { 2, 18 }, { 2, 18 } },     { 3, { 4, 2, 4 }, { 2, 2, 2 } },
    { 3, { 2, 1, 8 }, { 1, 1, 8 } }, { 3, { 5, 2, 3 }, { 5, 1, 3 } },
    { 3, { 8, 2, 4 }, { 8, 2, 2 } },
};
/* Most of these hold whole sub-groups. */
static const struct range of_sub_groups[] = {
    { 1, { 32 }, { 16 } }, { 1, { 64 }, { 32 } }, { 1, { 32 }, { 32 } },
    { 1, { 48 }, { 48 } }, { 1, { 40 }, { 20 } }, { 2, { 16, 4 }, { 16, 2 } },
};
/* Ids that cross the end of a narrower type. */
static const uint32_t offsets[] = { 1, 3, 120, 250, 32760, 65530, 0x7ffffff8 };

bool has_barriers(const struct generator *g)
{
    return has_any(g, FEATURE(BARRIERS) | FEATURE(LOCAL_MEMORY) | FEATURE(ASYNC_COPIES) |
                          FEATURE(COLLECTIVES) | FEATURE(SUB_GROUPS));
}

static struct range pick_range(struct generator *g)
{
    const bool has_dimensions = has(g, FEATURE(DIMENSIONS));
    if (has(g, FEATURE(SUB_GROUPS)))
        return of_sub_groups[pick(g, ARRAY_SIZE(of_sub_groups) - !has_dimensions)];
    return has_dimensions && !one_in(g, 4) ? boxes[pick(g, ARRAY_SIZE(boxes))]
                                           : lines[pick(g, ARRAY_SIZE(lines))];
}

static void make_uneven(struct generator *g, struct launch *l)
{
    for (uint32_t d = 0; d < l->dimensions; d++) {
        const uint64_t before = l->global[d];
        if (l->local[d] > 1 && (d == 0 || one_in(g, 2)))
            l->global[d] += 1 + pick(g, (uint32_t)l->local[d] - 1);
        if (launch_items(l) > MAX_ITEMS)
            l->global[d] = before;
    }
}

void choose_launch(struct generator *g)
{
    const struct range range = pick_range(g);
    struct launch *l = g->launch;
    *l = (struct launch){ .name = xasprintf("seed %" PRIu64, g->seed),
                          .kernel = xasprintf("kernel_%" PRIu64, g->seed),
                          .dimensions = range.dimensions,
                          .has_local = true };
    l->has_offset = has(g, FEATURE(DIMENSIONS)) && one_in(g, 2);
    for (uint32_t d = 0; d < 3; d++) {
        l->global[d] = MAX(range.global[d], 1);
        l->local[d] = MAX(range.local[d], 1);
        if (l->has_offset && d < l->dimensions)
            l->offset[d] = offsets[pick(g, ARRAY_SIZE(offsets))];
    }
    if (has(g, FEATURE(UNEVEN_GROUPS)))
        make_uneven(g, l);
    g->items = (uint32_t)launch_items(l);
    g->groups = g->group_size = 1;
    for (uint32_t d = 0; d < l->dimensions; d++) {
        g->group_size *= (uint32_t)l->local[d];
        g->groups *= (uint32_t)((l->global[d] - 1) / l->local[d] + 1);
    }
    g->printer = pick(g, g->items);
    if (has(g, FEATURE(INTEL_SUB_GROUPS)))
        g->sub_group_size = one_in(g, 6) ? 8 : 16;
}

/* id(0) + size(0) * (id(1) + ...) */
static void write_flat(struct generator *g, const char *id, const char *size, bool has_offset)
{
    const uint32_t count = g->launch->dimensions;
    for (uint32_t d = 0; d < count; d++) {
        buf_addf(&g->out, " %s(%u)", id, d);
        if (has_offset && one_in(g, 2))
            buf_addf(&g->out, " - get_global_offset(%u)", d);
        else if (has_offset)
            buf_addf(&g->out, " - %" PRIu64, g->launch->offset[d]);
        if (d + 1 < count)
            buf_addf(&g->out, " + %s(%u) * (", size, d);
    }
    buf_addf(&g->out, "%.*s;", (int)count - 1, "))");
}

/* The names here are not among those of new_name. */
static const char *start_id(struct generator *g, const char *names)
{
    const char *name = pick_word(g, names), *type = pick_word(g, "uint uint int size_t");
    buf_addf(&g->out, "%s %s =", type, name);
    add_variable(g, str_eq(type, "uint") ? name : keep(g, xasprintf("(uint)%s", name)),
                 number_shape(g, UINT_TYPE), ACCESS_READ);
    return name;
}

void write_local_ids(struct generator *g)
{
    g->sees_groups = true;
    g->local_item = start_id(g, "lid slot tid");
    if (has_any(g, FEATURES_LANGUAGES) && one_in(g, 3))
        buf_adds(&g->out, " get_local_linear_id();");
    else
        write_flat(g, "get_local_id", "get_local_size", false);
    g->members = keep(g, xasprintf("%uU", g->group_size));
    if (!has(g, FEATURE(UNEVEN_GROUPS)) && !one_in(g, 4))
        return;
    g->members = "members";
    buf_adds(&g->out, "uint members = get_local_size(0)");
    for (uint32_t d = 1; d < g->launch->dimensions; d++)
        buf_addf(&g->out, " * get_local_size(%u)", d);
    buf_adds(&g->out, ";");
}

void write_ids(struct generator *g)
{
    g->item = start_id(g, "gid id item me");
    if (has_any(g, FEATURES_LANGUAGES) && one_in(g, 3))
        buf_adds(&g->out, " get_global_linear_id();");
    else
        write_flat(g, "get_global_id", "get_global_size", g->launch->has_offset);
    if (!has_barriers(g))
        return;
    write_local_ids(g);
    g->group = start_id(g, "grp group team");
    write_flat(g, "get_group_id", "get_num_groups", false);
}

void write_id_condition(struct generator *g)
{
    const struct launch *l = g->launch;
    const uint32_t kind = pick(g, 4), d = pick(g, l->dimensions);
    const char *relation = pick_word(g, "< < >= > == == !=");
    if (kind == 0) {
        say(g, UINT_TYPE, "$U & %uU", 1U << pick(g, 8));
    } else if (kind == 1) {
        buf_addf(&g->out, " %s %s %u", g->item, relation, pick(g, g->items));
    } else {
        g->sees_groups = true;
        buf_addf(&g->out, " get_local_id(%u) %s %u", d, relation,
                 kind == 2 ? pick(g, 2) : pick(g, (uint32_t)l->local[d]));
    }
}

/* Each has an answer for a dimension that the launch lacks. */
const char *pick_query(struct generator *g)
{
    const char *name =
        pick_word(g, "global_id global_id global_id local_id local_id group_id global_size "
                     "local_size num_groups global_offset work_dim");
    g->sees_groups |= !str_starts(name, "global");
    if (str_eq(name, "work_dim"))
        return "get_work_dim()";
    if (str_eq(name, "local_size") && has_any(g, FEATURES_LANGUAGES) && one_in(g, 2))
        name = "enqueued_local_size";
    const size_t start = g->out.length;
    buf_addf(&g->out, "(uint)get_%s(", name);
    if (one_in(g, 5))
        fill(g, "$e % 3U", UINT_TYPE, 0);
    else
        buf_addf(&g->out, "%u", pick(g, one_in(g, 6) ? 3 : g->launch->dimensions));
    buf_adds(&g->out, ")");
    return take_back(g, start);
}

/* Compilers for processors turn this test into the bounds of their loop over the items. */
static void write_bound(struct generator *g)
{
    const struct launch *l = g->launch;
    const uint32_t d = pick(g, l->dimensions);
    const struct value_type type = { one_in(g, 2) ? SCALAR_INT : pick_integer(g), 1 };
    const bool is_upper = !one_in(g, 3);
    const int64_t shift = one_in(g, 2) ? 0 : (int64_t)pick(g, 13) - 6;
    const uint64_t skipped =
        one_in(g, 6) ? 0 - (uint64_t)pick(g, 40) : pick(g, (uint32_t)l->global[d] / 2 + 1);
    const uint64_t edge =
        l->offset[d] + (uint64_t)shift + (is_upper ? l->global[d] - skipped : skipped);
    const char *bound = add_parameter(g, new_name(g), type, 0, OUTPUT_NONE);
    scalar_set_bits(type.scalar, edge, l->args[l->n_args - 1].in.bytes);

    /* A sum that could overflow an int is made in size_t. */
    const bool casts_first = l->offset[d] < INT32_MAX / 2 && one_in(g, 2);
    say(g, type, "($T)%sget_global_id(%u)", casts_first ? "" : "(", d);
    if (shift != 0)
        buf_addf(&g->out, " %c %" PRId64, shift < 0 ? '-' : '+', shift < 0 ? -shift : shift);
    say(g, type, "%s %s %s", casts_first ? "" : ")", is_upper ? "${>= >= > ==}" : "${< <=}", bound);
}

void write_guard(struct generator *g)
{
    buf_adds(&g->out, "if (");
    write_bound(g);
    if (one_in(g, 2)) {
        buf_adds(&g->out, one_in(g, 4) ? " && " : " || ");
        write_bound(g);
    }
    buf_adds(&g->out, ") return;");
}

void write_attributes(struct generator *g)
{
    const struct launch *l = g->launch;
    if (g->sub_group_size)
        buf_addf(&g->out, "__attribute__((intel_reqd_sub_group_size(%u))) ", g->sub_group_size);
    if (has(g, FEATURE(DIMENSIONS)) && !has_any(g, FEATURE(LAUNCHES) | FEATURE(UNEVEN_GROUPS)) &&
        one_in(g, 4))
        buf_addf(&g->out,
                 "__attribute__((reqd_work_group_size(%" PRIu64 ", %" PRIu64 ", %" PRIu64 "))) ",
                 l->local[0], l->local[1], l->local[2]);
}

/* A kernel with local memory or barriers is written for one size of group, and cannot be called. */
void write_second_launch(struct generator *g, struct launch *second)
{
    launch_copy(second, g->launch);
    free(second->name);
    second->name = xasprintf("%s again", g->launch->name);
    for (struct arg *a = second->args; a < second->args + second->n_args; a++)
        if (a->random)
            data_randomise(&a->in, ++a->seed);
    if (has_barriers(g))
        return;
    const bool is_whole = g->items <= MAX_ITEMS / 2 && one_in(g, 2);
    for (uint32_t d = 0; d < second->dimensions; d++)
        second->local[d] = is_whole ? second->global[d] : 1;
    second->has_local = g->sees_groups || one_in(g, 2);
    if (one_in(g, 2))
        return;
    free(second->kernel);
    second->kernel = xasprintf("caller_%" PRIu64, g->seed);
    buf_addf(&g->out, "kernel void %s(%s) {%s(%s);}\n", second->kernel, g->parameters.data,
             g->launch->kernel, g->arguments.data);
}
