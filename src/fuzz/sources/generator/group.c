/*
 * Statements about the work-group. An item owns one element of the tile, and reads another's only
 * between two barriers.
 */
#include "fuzz/sources/generator/generator.h"

const char *group_barrier(struct generator *g, enum memory memory)
{
    const char *function =
        has_any(g, FEATURES_LANGUAGES) && one_in(g, 4) ? "work_group_barrier" : "barrier";
    return keep(
        g, xasprintf("%s(CLK_%s_MEM_FENCE);", function, memory == IN_GLOBAL ? "GLOBAL" : "LOCAL"));
}

void choose_tile(struct generator *g)
{
    if (!has(g, FEATURE(LOCAL_MEMORY)))
        return;
    g->tile.name = new_name(g);
    g->tile.type = pick_type(g);
    g->tile.memory = one_in(g, 5) ? IN_GLOBAL : IN_LOCAL;
}

static void write_tile(struct generator *g)
{
    const struct value_type type = g->tile.type;
    if (g->tile.memory == IN_GLOBAL) {
        const char *all =
            add_parameter(g, new_name(g), type, (size_t)g->groups * g->group_size, OUTPUT_COMPARED);
        say(g, type, "global $T *%s = %s + %s * %u;", g->tile.name, all, g->group, g->group_size);
    } else if (one_in(g, 3)) {
        struct arg *arg =
            add_argument(g, keep(g, xasprintf("local %s *", type_name(g, type))), g->tile.name);
        arg->kind = ARG_LOCAL;
        arg->size = g->group_size * value_type_size(type);
    } else {
        say(g, type, "local $T %s[%u];", g->tile.name, g->group_size);
    }
    const char *own = keep(g, xasprintf("%s[%s]", g->tile.name, g->local_item));
    say(g, type, "%s = $E;", own);
    add_variable(g, own, number_shape(g, type), ACCESS_POINT)->memory = g->tile.memory;
}

/* A copy of a record then goes from one memory to another. */
static void write_local_record(struct generator *g)
{
    const struct shape *record = g->records[pick(g, g->n_records)];
    const char *all = new_name(g), *first = new_name(g);
    const char *own = keep(g, xasprintf("%s[%s]", all, g->local_item));
    buf_addf(&g->out, "local %s %s[%u]; %s %s = ", record->name, all, g->group_size, record->name,
             first);
    write_initialiser(g, record, false);
    buf_addf(&g->out, "; %s = %s;", own, first);
    add_variable(g, first, record, ACCESS_POINT);
    add_variable(g, own, record, ACCESS_POINT)->memory = IN_LOCAL;
}

void write_group_setup(struct generator *g)
{
    if (g->tile.name)
        write_tile(g);
    /* The largest record has 2 KiB, and a device need have only 32. */
    if (g->tile.name && g->n_records > 0 && g->group_size <= 8)
        write_local_record(g);
    if (!has(g, FEATURE(ASYNC_COPIES)))
        return;
    g->stage.name = new_name(g);
    g->stage.type = pick_type(g);
    say(g, g->stage.type, "local $T %s[%u];", g->stage.name, g->group_size);
}

void write_barrier(struct generator *g, struct context c)
{
    (void)c;
    buf_adds(&g->out, group_barrier(g, one_in(g, 5) ? IN_GLOBAL : IN_LOCAL));
}

/* No compiler can know it. */
void write_uniform_value(struct generator *g)
{
    if (g->uniform) {
        buf_addf(&g->out, "(%s >> %u)", g->uniform, pick(g, 20));
        return;
    }
    const bool by_group = g->group && !one_in(g, 3);
    buf_addf(&g->out, " %s[%s%s%u]", g->input, by_group ? g->group : "", by_group ? " + " : "",
             pick(g, INPUT_LENGTH - g->groups));
}

/* A block in which the items wait for each other: if it turns out otherwise, they do so first. */
static void write_uniform_block(struct generator *g, struct context c)
{
    const size_t start = g->out.length;
    write_block(g, c);
    const char *block = take_back(g, start);
    buf_adds(&g->out, "{");
    const size_t outer = g->n_variables;
    if (!strstr(block, "barrier") && !strstr(block, "_group_")) {
        if (has(g, FEATURE(BARRIERS)))
            write_barrier(g, c);
        else if (has(g, FEATURE(COLLECTIVES)))
            write_collective(g, c);
        else
            write_sub_group_call(g, c);
    }
    if (g->n_variables > outer)
        write_fold(g, &g->variables[g->n_variables - 1]);
    g->n_variables = outer;
    buf_adds(&g->out, block + strlen("{"));
}

void write_uniform_branch(struct generator *g, struct context c)
{
    if (has(g, FEATURE(SWITCHES)) && one_in(g, 3)) {
        fill(g, "switch ($U % 3U) { case 0:", UINT_TYPE, 0);
        write_uniform_block(g, c);
        buf_adds(&g->out, one_in(g, 2) ? "case 1:" : "break; case 1:");
        write_block(g, c);
        buf_adds(&g->out, "}");
        return;
    }
    say(g, UINT_TYPE, "if ($U & %uU)", 1U << pick(g, 8));
    write_uniform_block(g, c);
    if (one_in(g, 3)) {
        buf_adds(&g->out, "else");
        write_block(g, c);
    }
}

void write_uniform_loop(struct generator *g, struct context c)
{
    const char *counter = new_name(g), *bound = one_in(g, 3) ? "2U" : "$U % 4U";
    const bool tests_last = one_in(g, 4);
    if (tests_last)
        buf_addf(&g->out, "uint %s = 0; do", counter);
    else
        say(g, UINT_TYPE, "for (uint %s = 0; %s < %s; %s++)", counter, counter, bound, counter);
    add_variable(g, counter, number_shape(g, UINT_TYPE), ACCESS_READ);
    c.in_loop = true;
    write_uniform_block(g, c);
    g->n_variables--;
    if (tests_last)
        say(g, UINT_TYPE, "while (++%s < %s);", counter, bound);
}

/* The whole group leaves. */
void write_uniform_jump(struct generator *g, struct context c)
{
    if (c.in_loop)
        fill(g, "if ($U % 3U == 0U) ${break continue};", UINT_TYPE, 0);
    else if (!c.helper)
        say(g, UINT_TYPE, "if ($U %% 8U == 0U) { %s ^= %s; return; }", g->output, g->total);
    else
        write_barrier(g, c);
}

/* Declares a variable with the element of some other item. */
static void write_neighbour(struct generator *g, const char *array, struct value_type type)
{
    const uint32_t kind = pick(g, 4);
    const char *index = kind == 0   ? keep(g, xasprintf("%s - 1 - %s", g->members, g->local_item))
                        : kind == 1 ? keep(g, xasprintf("$x %% %s", g->members))
                                    : keep(g, xasprintf("(%s + %u) %% %s", g->local_item,
                                                        1 + pick(g, g->group_size), g->members));
    declare(g, type, keep(g, xasprintf("%s[%s]", array, index)));
}

static void write_combination(struct generator *g, const char *own, const char *other)
{
    const struct value_type type = g->tile.type;
    if (scalar_is_float(type.scalar))
        buf_addf(&g->out, "%s = fmax(%s, %s);", own, own, other);
    else
        buf_addf(&g->out, "%s %s %s;", own, scalar_is_signed(type.scalar) ? "^=" : "+=", other);
}

/* As in any textbook. */
static void write_tree(struct generator *g, const char *own, const char *barrier)
{
    const char *span = new_name(g), *lid = g->local_item;
    buf_addf(&g->out, "for (uint %s = 32; %s > 0; %s >>= 1) { if (%s < %s && %s + %s < %s)", span,
             span, span, lid, span, lid, span, g->members);
    write_combination(g, own, keep(g, xasprintf("%s[%s + %s]", g->tile.name, lid, span)));
    buf_addf(&g->out, "%s}", barrier);
    declare(g, g->tile.type, keep(g, xasprintf("%s[0]", g->tile.name)));
    buf_adds(&g->out, barrier);
}

static void write_scan(struct generator *g, const char *own, const char *barrier)
{
    const char *span = new_name(g), *term = new_name(g), *lid = g->local_item;
    say(g, g->tile.type,
        "for (uint %s = 1; %s < %s; %s *= 2) { $T %s = %s >= %s ? %s[%s - %s] : #0; %s", span, span,
        g->members, span, term, lid, span, g->tile.name, lid, span, barrier);
    write_combination(g, own, term);
    buf_addf(&g->out, "%s}", barrier);
}

void write_exchange(struct generator *g, struct context c)
{
    const char *barrier = group_barrier(g, g->tile.memory);
    const char *own = keep(g, xasprintf("%s[%s]", g->tile.name, g->local_item));
    const uint32_t kind = pick(g, 6);
    if (c.helper)
        say(g, g->tile.type, "%s = $E;", own);
    buf_adds(&g->out, barrier);
    if (kind == 0) {
        write_tree(g, own, barrier);
    } else if (kind == 1) {
        write_scan(g, own, barrier);
    } else {
        write_neighbour(g, g->tile.name, g->tile.type);
        buf_adds(&g->out, barrier);
    }
}

static void write_copy_and_wait(struct generator *g, const char *to, const char *from,
                                uint32_t stride)
{
    const char *event = new_name(g);
    buf_addf(&g->out, "event_t %s = async_work_group_%scopy(%s, %s, %s, ", event,
             stride > 1 ? "strided_" : "", to, from, g->members);
    if (stride > 1)
        buf_addf(&g->out, "%u, ", stride);
    buf_addf(&g->out, "0); wait_group_events(1, &%s);", event);
}

void write_async_copy(struct generator *g, struct context c)
{
    (void)c;
    const struct value_type type = g->stage.type;
    const uint32_t stride = 1 + one_in(g, 3), part = 2 * g->group_size;
    const char *barrier = group_barrier(g, IN_LOCAL);
    if (one_in(g, 3)) {
        if (!g->stage.sink)
            g->stage.sink =
                add_parameter(g, new_name(g), type, (size_t)g->groups * part, OUTPUT_COMPARED);
        say(g, type, "%s[%s] = $E; %s", g->stage.name, g->local_item, barrier);
        write_copy_and_wait(g, keep(g, xasprintf("%s + %s * %u", g->stage.sink, g->group, part)),
                            g->stage.name, stride);
        barrier = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);";
    } else {
        if (!g->stage.source)
            g->stage.source = add_parameter(g, new_name(g), type, part + 4, OUTPUT_NONE);
        write_copy_and_wait(g, g->stage.name,
                            keep(g, xasprintf("%s + %u", g->stage.source, pick(g, 5))), stride);
        write_neighbour(g, g->stage.name, type);
    }
    buf_adds(&g->out, barrier);
}
