/*
 * Statements about the work-group. An item owns one element of the tile, and reads another's only
 * between two barriers. A counter only ever sees one commutative operation, whose result is unused.
 */
#include "fuzz/sources/generator/generator.h"

#define BARRIER "barrier(CLK_LOCAL_MEM_FENCE);"

static const char *const atomics[] = { "add", "sub", "xor", "or", "max" };

void write_group_setup(struct generator *g)
{
    if (has(g, FEATURE(LOCAL_MEMORY))) {
        g->tile = new_name(g);
        g->tile_type = pick_type(g);
        const char *own = keep(g, xasprintf("%s[%s]", g->tile, g->local_item));
        say(g, g->tile_type, "local $T %s[%u]; %s = $E;", g->tile, g->group_size, own);
        add_variable(g, own, number_shape(g, g->tile_type), ACCESS_WRITE);
    }
    if (has(g, FEATURE(ASYNC_COPIES))) {
        g->stage = new_name(g);
        buf_addf(&g->out, "local uint %s[%u];", g->stage, g->group_size);
    }
    if (has(g, FEATURE(ATOMICS) | FEATURE(LOCAL_MEMORY))) {
        g->local_counter = new_name(g);
        g->local_atomic = atomics[pick(g, ARRAY_SIZE(atomics))];
        say(g, UINT_TYPE, "local uint %s; if (%s == 0) %s = $k;" BARRIER, g->local_counter,
            g->local_item, g->local_counter);
    }
}

void write_group_results(struct generator *g)
{
    if (g->local_counter)
        buf_addf(&g->out, BARRIER "%s += %s;", g->total, g->local_counter);
}

void write_barrier(struct generator *g, struct context c)
{
    (void)c;
    buf_adds(&g->out, one_in(g, 5) ? "barrier(CLK_GLOBAL_MEM_FENCE);" : BARRIER);
}

/* A uint that is the same for all items of a group, and that no compiler can know. */
static const char *uniform_value(struct generator *g)
{
    const bool by_group = !one_in(g, 3);
    return keep(g, xasprintf("%s[%s%s%u]", g->input, by_group ? g->group : "",
                             by_group ? " + " : "", pick(g, INPUT_LENGTH - g->items)));
}

/* A block with a barrier somewhere: if it turns out to have none, one is put first. */
static void write_uniform_block(struct generator *g, struct context c)
{
    const size_t start = g->out.length;
    write_block(g, c);
    if (strstr(g->out.data + start, "barrier"))
        return;
    AUTO_FREE char *rest = xstrdup(g->out.data + start + strlen("{"));
    buf_truncate(&g->out, start);
    buf_addf(&g->out, "{" BARRIER "%s", rest);
}

void write_uniform_branch(struct generator *g, struct context c)
{
    const char *value = uniform_value(g);
    buf_addf(&g->out, "if (%s & %uU)", value, 1U << pick(g, 8));
    write_uniform_block(g, c);
    if (one_in(g, 3)) {
        buf_adds(&g->out, "else");
        write_block(g, c);
    }
}

void write_uniform_loop(struct generator *g, struct context c)
{
    const char *counter = new_name(g);
    const char *bound = one_in(g, 3) ? "2U" : keep(g, xasprintf("%s %% 4U", uniform_value(g)));
    buf_addf(&g->out, "for (uint %s = 0; %s < %s; %s++)", counter, counter, bound, counter);
    add_variable(g, counter, number_shape(g, UINT_TYPE), ACCESS_READ);
    write_uniform_block(g, c);
    g->n_variables--;
}

/* Declares a variable with the element of some other item. */
static void write_neighbour(struct generator *g, const char *array, struct value_type type)
{
    const char *name = new_name(g);
    say(g, type, "$T %s = %s[(%s + %u) %% %uU];", name, array, g->local_item,
        1 + pick(g, g->group_size - 1), g->group_size);
    add_variable(g, name, number_shape(g, type), ACCESS_POINT);
}

void write_exchange(struct generator *g, struct context c)
{
    (void)c;
    buf_adds(&g->out, BARRIER);
    write_neighbour(g, g->tile, g->tile_type);
    buf_adds(&g->out, BARRIER);
}

void write_async_copy(struct generator *g, struct context c)
{
    (void)c;
    const char *event = new_name(g);
    const bool strided = one_in(g, 3);
    buf_addf(&g->out, "event_t %s = async_work_group_%scopy(%s, %s + %u, %u, %s0);", event,
             strided ? "strided_" : "", g->stage, g->input,
             pick(g, INPUT_LENGTH - 2 * g->group_size), g->group_size, strided ? "2, " : "");
    buf_addf(&g->out, "wait_group_events(1, &%s);", event);
    write_neighbour(g, g->stage, UINT_TYPE);
    buf_adds(&g->out, BARRIER);
}

void write_atomic(struct generator *g, struct context c)
{
    (void)c;
    if (g->local_counter && one_in(g, 2)) {
        say(g, UINT_TYPE, "atomic_%s(&%s, $E);", g->local_atomic, g->local_counter);
        return;
    }
    if (!g->counters)
        g->counters =
            add_parameter(g, new_name(g), UINT_TYPE, ARRAY_SIZE(atomics), OUTPUT_COMPARED);
    const uint32_t i = pick(g, ARRAY_SIZE(atomics));
    say(g, UINT_TYPE, "atomic_%s(&%s[%u], $E);", atomics[i], g->counters, i);
}
