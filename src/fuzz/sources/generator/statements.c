/*
 * Statements within one work-item. A loop counts a variable that nothing else may write up to a
 * small bound, and a pointer points into a variable that was declared before it.
 */
#include "fuzz/sources/generator/generator.h"
#include "fuzz/sources/generator/operations.h"

enum { MAX_DEPTH = 3 };

void write_total(struct generator *g, const char *start)
{
    g->total = declare(g, UINT_TYPE, start);
}

void write_fold(struct generator *g, const struct variable *variable)
{
    const struct shape *shape = variable->shape;
    const bool is_scalar = shape->kind == SHAPE_NUMBER && shape->number.width == 1;
    for (uint32_t n = is_scalar ? 1 : 2; n > 0; n--) {
        const struct place place = place_in(g, variable);
        const bool is_long = scalar_size(place.type.scalar) == sizeof(uint64_t);
        const bool takes_top = is_long && !scalar_is_float(place.type.scalar) && one_in(g, 2);
        const char *mixer = pick_word(g, "*31U+ *33U^ *0x1000193U+ *5U- + ^");
        buf_addf(&g->out, "%s = %s %s %s", g->total, g->total, mixer, takes_top ? "(uint)(" : "");
        write_read(g, &place, (struct value_type){ takes_top ? SCALAR_ULONG : SCALAR_UINT, 1 }, 0);
        buf_adds(&g->out, takes_top ? " >> 29);" : ";");
    }
}

/* An earlier variable of that shape, or NULL. */
static const struct variable *find_twin(struct generator *g, const struct shape *shape,
                                        enum access access)
{
    const uint32_t start = pick(g, (uint32_t)g->n_variables);
    for (size_t i = 0; i < g->n_variables; i++) {
        const struct variable *v = &g->variables[(start + i) % g->n_variables];
        if (v->shape == shape && v->access >= access)
            return v;
    }
    return NULL;
}

void write_declaration(struct generator *g, struct context c)
{
    (void)c;
    const struct shape *shape = pick_shape(g);
    const char *name = new_name(g);
    const bool is_volatile =
        shape->kind == SHAPE_NUMBER && has(g, FEATURE(VOLATILE)) && one_in(g, 3);
    const struct variable *original =
        has(g, FEATURE(COPIES)) && !one_in(g, 3) ? find_twin(g, shape, ACCESS_READ) : NULL;
    buf_adds(&g->out, is_volatile ? "volatile " : "");
    write_declarator(g, shape, name);
    buf_addf(&g->out, " = %s", original ? original->text : "");
    if (!original)
        write_initialiser(g, shape, false);
    buf_adds(&g->out, ";");
    add_variable(g, name, shape, is_volatile ? ACCESS_WRITE : ACCESS_POINT);
}

void write_assignment(struct generator *g, struct context c)
{
    (void)c;
    const struct place place = pick_place(g, ACCESS_WRITE);
    struct value_type type = place.type;
    write_place(g, &place, 1);
    if (type.width > 1 && has(g, FEATURE(SWIZZLES)) && one_in(g, 2)) {
        const bool is_half = type.width != 3 && one_in(g, 2);
        if (is_half)
            buf_addf(&g->out, ".%s", pick_word(g, "lo hi even odd"));
        else
            buf_addf(&g->out, ".s%x", pick(g, type.width));
        type.width = is_half ? type.width / 2 : 1;
    }
    const uint32_t traits = traits_of(type);
    const char *op = pick_word(g, traits & UNSIGNED ? "= += -= ^="
                                  : traits & SIGNED ? "= ^="
                                                    : "=");
    /* A bare operand may be a large int, which a promoted sum could overflow. */
    say(g, type, " %s %s;", op, traits & PROMOTED && strchr("+-", *op) ? "$e" : "$E");
}

static void write_mix(struct generator *g, struct context c)
{
    (void)c;
    const struct value_type type = pick_integer_type(g);
    const uint32_t factor = 3 + 2 * pick(g, 20);
    const char *lane = type.width > 1 ? keep(g, xasprintf(".s%x", pick(g, type.width))) : "";
    say(g, type, "%s = %s * %uU + (uint)(%s%s);", g->total, g->total, factor,
        type.width > 1 ? "($E)" : "$e", lane);
}

static void write_copy(struct generator *g, struct context c)
{
    const struct shape *shape = g->n_records > 0 ? g->records[pick(g, g->n_records)] : NULL;
    const struct variable *to = find_twin(g, shape, ACCESS_WRITE);
    const struct variable *from = find_twin(g, shape, ACCESS_READ);
    if (to && to != from)
        buf_addf(&g->out, "%s = %s;", to->text, from->text);
    else
        write_declaration(g, c);
}

void write_block(struct generator *g, struct context c)
{
    const size_t outer = g->n_variables;
    c.depth++;
    buf_adds(&g->out, "{");
    for (uint32_t n = 1 + pick(g, c.company == GROUP ? 4 : 3); n > 0;
         n = g->out.length < g->limit ? n - 1 : 0)
        write_statement(g, c);
    if (g->n_variables > outer)
        write_fold(g, &g->variables[g->n_variables - 1]);
    buf_adds(&g->out, "}");
    g->n_variables = outer;
}

/* An item cannot leave a loop on its own that the others go on with together. */
static struct context apart(struct context c)
{
    c.in_loop &= c.company == ALONE;
    c.company = ALONE;
    return c;
}

static void write_if(struct generator *g, struct context c)
{
    c = apart(c);
    say(g, UINT_TYPE, "if ($c)");
    write_block(g, c);
    if (one_in(g, 3)) {
        buf_adds(&g->out, "else");
        write_block(g, c);
    }
}

static void write_loop(struct generator *g, struct context c)
{
    const char *counter = new_name(g);
    const char *bound = pick_word(g, "2U 3U ($x&3U) ($x%3U+1U) ($x%3U+1U)");
    const uint32_t kind = pick(g, 6);
    c.company = ALONE;
    c.in_loop = true;
    if (kind == 0)
        say(g, UINT_TYPE, "uint %s = 0; while (%s++ < %s)", counter, counter, bound);
    else if (kind == 1)
        say(g, UINT_TYPE, "uint %s = 0; do", counter);
    else
        say(g, UINT_TYPE, "for (uint %s = 0; %s < %s; %s++)", counter, counter, bound, counter);
    add_variable(g, counter, number_shape(g, UINT_TYPE), ACCESS_READ);
    write_block(g, c);
    g->n_variables--;
    if (kind == 1)
        say(g, UINT_TYPE, "while (++%s < %s);", counter, bound);
}

static void write_switch(struct generator *g, struct context c)
{
    c = apart(c);
    c.depth = MAX_DEPTH - 1;
    say(g, UINT_TYPE, "switch ($x %% 5U) {");
    for (uint32_t label = pick(g, 2); label < 5; label += 1 + pick(g, 3)) {
        if (label == 4)
            buf_adds(&g->out, "default:");
        else
            buf_addf(&g->out, "case %u:", label);
        write_block(g, c);
        buf_adds(&g->out, one_in(g, 3) ? "" : "break;");
    }
    buf_adds(&g->out, "}");
}

static void write_break(struct generator *g, struct context c)
{
    (void)c;
    say(g, UINT_TYPE, "if ($c) %s;", pick_word(g, "break continue"));
}

static void write_goto(struct generator *g, struct context c)
{
    const char *label = new_name(g);
    c = apart(c);
    say(g, UINT_TYPE, "if ($c) goto past_%s;", label);
    write_block(g, c);
    buf_addf(&g->out, "past_%s:;", label);
}

static void write_return(struct generator *g, struct context c)
{
    if (!c.helper)
        say(g, UINT_TYPE, "if ($c) { %s ^= %s; return; }", g->output, g->total);
    else
        say(g, c.helper->result, "if ($c) return %s;", c.helper->kind == HELPER_STORES ? "" : "$E");
}

enum need {
    NESTS = 1 << 0,
    IN_GROUP = 1 << 1,
    IN_SUB_GROUP = 1 << 2, /* which a whole group is too */
    IN_OWN_LOOP = 1 << 3,
    IN_KERNEL = 1 << 4,
    SHALLOW = 1 << 5, /* it is dear to run, so at most one loop is around it */
    OUTERMOST = 1 << 6,
    RETURNS = 1 << 7,
    EXACT_REALS = 1 << 8,
};

static const struct {
    void (*write)(struct generator *g, struct context c);
    uint64_t features;
    uint32_t needs, weight;
} statements[] = {
    { write_assignment, 0, 0, 10 },
    { write_mix, 0, 0, 7 },
    { write_declaration, 0, 0, 3 },
    { write_pointer, FEATURE(POINTERS), 0, 2 },
    { write_pointer, FEATURE(GENERIC), 0, 5 },
    { write_space_cast, FEATURE(GENERIC), 0, 2 },
    { write_copy, FEATURE(COPIES) | FEATURE(STRUCTS), 0, 4 },
    { write_helper_call, FEATURE(HELPERS), IN_KERNEL, 4 },
    { write_if, FEATURE(BRANCHES), NESTS, 5 },
    { write_loop, FEATURE(LOOPS), NESTS, 6 },
    { write_switch, FEATURE(SWITCHES), NESTS, 2 },
    { write_break, FEATURE(JUMPS), IN_OWN_LOOP, 5 },
    { write_goto, FEATURE(JUMPS), NESTS, 1 },
    { write_return, FEATURE(JUMPS), RETURNS, 1 },
    { write_nest, FEATURE(NESTS), SHALLOW, 10 },
    { write_transfer, FEATURE(VLOADS), IN_KERNEL, 8 },
    { write_half_transfer, FEATURE(VLOADS) | FEATURE(ROUNDING), IN_KERNEL | EXACT_REALS, 8 },
    { write_math, FEATURE(MATH), IN_KERNEL, 10 },
    { write_math, FEATURE(HALVES), IN_KERNEL, 10 },
    { write_image_read, FEATURE(IMAGES), IN_KERNEL, 8 },
    { write_image_write, FEATURE(IMAGES), IN_KERNEL, 4 },
    { write_barrier, FEATURE(BARRIERS), IN_GROUP, 6 },
    { write_uniform_branch, FEATURE(BARRIERS), IN_GROUP | NESTS, 5 },
    { write_uniform_loop, FEATURE(BARRIERS), IN_GROUP | NESTS, 3 },
    { write_uniform_jump, FEATURE(BARRIERS) | FEATURE(JUMPS), IN_GROUP, 2 },
    { write_exchange, FEATURE(LOCAL_MEMORY), IN_GROUP, 4 },
    { write_async_copy, FEATURE(ASYNC_COPIES), IN_GROUP | IN_KERNEL, 3 },
    { write_collective, FEATURE(COLLECTIVES), IN_GROUP, 10 },
    { write_uniform_branch, FEATURE(COLLECTIVES), IN_GROUP | NESTS, 3 },
    { write_uniform_loop, FEATURE(COLLECTIVES), IN_GROUP | NESTS, 3 },
    { write_sub_group_call, FEATURE(SUB_GROUPS), IN_SUB_GROUP, 10 },
    { write_sub_group_call, FEATURE(SUB_GROUP_ARITHMETIC), IN_SUB_GROUP, 6 },
    { write_sub_group_exchange, FEATURE(SUB_GROUPS) | FEATURE(LOCAL_MEMORY),
      IN_SUB_GROUP | IN_KERNEL, 4 },
    { write_sub_group_control, FEATURE(SUB_GROUPS) | FEATURE(SWITCHES), IN_SUB_GROUP | NESTS, 5 },
    { write_uniform_branch, FEATURE(SUB_GROUPS), IN_GROUP | NESTS, 2 },
    { write_uniform_loop, FEATURE(SUB_GROUPS), IN_GROUP | NESTS, 2 },
    { write_atomic, FEATURE(ATOMICS), IN_KERNEL, 4 },
    { write_atomic, FEATURE(C11_ATOMICS), IN_KERNEL, 6 },
    { write_atomic, FEATURE(LONG_ATOMICS), IN_KERNEL, 6 },
    { write_stored_constants, FEATURE(STORED_CONSTANTS), OUTERMOST, 2 },
    { write_unrolled_sum, FEATURE(UNROLLED_SUMS), OUTERMOST, 2 },
    { write_guarded_store, FEATURE(GUARDED_STORES), IN_KERNEL, 2 },
    { write_printf, FEATURE(PRINTF), OUTERMOST, 4 },
};

static uint32_t needs_met(const struct generator *g, struct context c)
{
    uint32_t met = (c.depth < MAX_DEPTH && g->out.length < g->limit ? NESTS : 0) |
                   (c.company == GROUP ? IN_GROUP : 0) | (c.company != ALONE ? IN_SUB_GROUP : 0) |
                   (c.in_loop && c.company == ALONE ? IN_OWN_LOOP : 0) |
                   (c.may_return ? RETURNS : 0) | (has_exact_reals(g) ? EXACT_REALS : 0);
    if (!c.helper)
        met |= IN_KERNEL | (c.depth <= 1 ? SHALLOW : 0) | (c.depth == 0 ? OUTERMOST : 0);
    return met;
}

void write_statement(struct generator *g, struct context c)
{
    const uint32_t met = needs_met(g, c);
    for (;;) {
        const uint32_t i = pick(g, ARRAY_SIZE(statements));
        if ((statements[i].needs & ~met) == 0 && has(g, statements[i].features) &&
            pick(g, 10) < statements[i].weight) {
            statements[i].write(g, c);
            return;
        }
    }
}

void write_statements(struct generator *g, struct context c, size_t bytes)
{
    g->limit = g->out.length + bytes;
    while (g->out.length < g->limit)
        write_statement(g, c);
}
