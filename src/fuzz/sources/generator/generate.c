/* A kernel as a whole: its records, tables and helpers, its launch, and how its results get out. */
#include <inttypes.h>

#include "fuzz/sources/generator/generate.h"
#include "fuzz/sources/generator/generator.h"
#include "lang/lexer.h"

/* Bytes of unformatted statements, at size 1. */
enum { MIN_BODY = 1100, MAX_BODY = 2300, HELPER_BODY = 200 };

static void write_table(struct generator *g)
{
    const struct shape *element = number_shape(g, pick_type(g));
    const struct shape *shape = array_shape(g, element, 2 + pick(g, 5));
    const char *name = new_global_name(g, "table");
    buf_adds(&g->out, "constant ");
    write_declarator(g, shape, name);
    buf_adds(&g->out, " = ");
    write_initialiser(g, shape, true);
    buf_adds(&g->out, ";");
    add_variable(g, name, shape, ACCESS_READ);
}

static void write_total(struct generator *g, const char *start)
{
    g->total = new_name(g);
    say(g, UINT_TYPE, "uint %s = %s;", g->total, start);
    add_variable(g, g->total, number_shape(g, UINT_TYPE), ACCESS_POINT);
}

static void write_statements(struct generator *g, struct context c, size_t bytes)
{
    g->limit = g->out.length + bytes;
    while (g->out.length < g->limit)
        write_statement(g, c);
}

static void write_helper_parameters(struct generator *g, struct helper *h)
{
    h->n_parameters = 2 + pick(g, MAX_PARAMETERS - 1);
    for (uint32_t i = 0; i < h->n_parameters; i++) {
        const bool is_pointer = i == 0 && h->stores;
        const char *name = new_name(g);
        h->parameters[i] = i == 0 ? h->result : pick_type(g);
        say(g, h->parameters[i], "%s$T %s%s", i > 0 ? "," : "", is_pointer ? "*" : "", name);
        add_variable(g, is_pointer ? keep(g, xasprintf("(*%s)", name)) : name,
                     number_shape(g, h->parameters[i]), ACCESS_POINT);
    }
}

static void write_helper(struct generator *g)
{
    const size_t outer = g->n_variables;
    struct helper *h = &g->helpers[g->n_helpers];
    h->name = new_global_name(g, "get");
    h->result = pick_type(g);
    h->stores = has(g, FEATURE(POINTERS)) && one_in(g, 2);
    if (has(g, FEATURE(NOINLINE)) && !one_in(g, 3))
        buf_adds(&g->out, "__attribute__((noinline)) ");
    say(g, h->result, "%s %s(", h->stores ? "void" : "$T", h->name);
    write_helper_parameters(g, h);
    buf_adds(&g->out, ") {");
    write_total(g, "$E");
    /* Starting deep leaves room for one loop only, which bounds the cost of a call. */
    write_statements(g, (struct context){ .depth = 2, .may_return = true, .helper = h },
                     HELPER_BODY);

    const struct place total =
        place_in(g, &(struct variable){ g->total, number_shape(g, UINT_TYPE), ACCESS_READ });
    const bool is_real = scalar_is_float(h->result.scalar);
    say(g, h->result, "%s%s %s", h->stores ? g->variables[outer].text : "return",
        h->stores ? " =" : "", is_real ? "fmin($e, " : "($e ^ ");
    write_read(g, &total, h->result, 0);
    buf_adds(&g->out, ");}");
    g->n_variables = outer;
    g->n_helpers++;
    /* Helpers call only the first, so calls cannot multiply along a chain. */
    g->n_callable = 1;
}

static void choose_launch(struct generator *g)
{
    static const uint32_t shapes[][2] = { { 16, 8 },  { 16, 4 }, { 24, 8 },
                                          { 32, 16 }, { 18, 6 }, { 16, 16 } };
    const uint32_t *shape = shapes[pick(g, ARRAY_SIZE(shapes))];
    g->items = shape[0];
    g->group_size = shape[1];
    g->printer = pick(g, g->items);
    *g->launch = (struct launch){ .name = xasprintf("seed %" PRIu64, g->seed),
                                  .kernel = xasprintf("kernel_%" PRIu64, g->seed),
                                  .dimensions = 1,
                                  .global = { g->items, 1, 1 },
                                  .local = { g->group_size, 1, 1 },
                                  .has_local = true };
}

static bool has_barriers(const struct generator *g)
{
    return g->features & (FEATURE(BARRIERS) | FEATURE(LOCAL_MEMORY) | FEATURE(ASYNC_COPIES));
}

/* The names here are not among those of new_name. */
static const char *write_id(struct generator *g, const char *names, const char *function)
{
    const char *name = pick_word(g, names);
    buf_addf(&g->out, "uint %s = %s(0);", name, function);
    add_variable(g, name, number_shape(g, UINT_TYPE), ACCESS_READ);
    return name;
}

static void write_inputs(struct generator *g)
{
    const char *output = pick_word(g, "out result dst answer");
    add_parameter(g, output, UINT_TYPE, g->items, OUTPUT_COMPARED);
    g->input =
        add_parameter(g, pick_word(g, "in src data words"), UINT_TYPE, INPUT_LENGTH, OUTPUT_NONE);
    g->item = write_id(g, "gid id item me", "get_global_id");
    g->output = keep(g, xasprintf("%s[%s]", output, g->item));
    if (has_barriers(g)) {
        g->local_item = write_id(g, "lid slot tid", "get_local_id");
        g->group = write_id(g, "grp group team", "get_group_id");
    }
    for (uint32_t n = pick(g, 3); n > 0; n--) {
        const struct value_type type = pick_integer_type(g);
        const uint32_t count = type.width == 1 && one_in(g, 2) ? 0 : 2 + pick(g, 7);
        const char *name = add_parameter(g, new_name(g), type, count, OUTPUT_NONE);
        const struct shape *number = number_shape(g, type);
        add_variable(g, name, count > 0 ? array_shape(g, number, count) : number, ACCESS_READ);
    }
    write_total(g, keep(g, xasprintf("%s[%s]", g->input, g->item)));
}

static void write_own_output(struct generator *g, const struct variable *variable)
{
    const struct place place = place_in(g, variable);
    struct value_type type = place.type;
    if (scalar_is_float(type.scalar))
        type.scalar = SCALAR_INT;
    const char *name = add_parameter(g, new_name(g), type, g->items, OUTPUT_COMPARED);
    buf_addf(&g->out, "%s[%s] = ", name, g->item);
    write_read(g, &place, type, 0);
    buf_adds(&g->out, ";");
}

/* Some kernels fold every variable into one word, and others give several a buffer each. */
static void write_results(struct generator *g, size_t first_variable)
{
    uint32_t own_outputs = one_in(g, 2) ? 1 + pick(g, 4) : 0;
    for (size_t i = first_variable; i < g->n_variables; i++) {
        const struct variable *variable = &g->variables[i];
        if (own_outputs > 0 && variable->shape->kind == SHAPE_NUMBER) {
            write_own_output(g, variable);
            own_outputs--;
        } else {
            write_fold(g, variable);
        }
    }
    write_group_results(g);
    buf_addf(&g->out, "%s %s %s;", g->output, pick_word(g, "= = ^= +="), g->total);
}

/* The body comes first, since its statements add parameters as they need them. */
static void write_kernel(struct generator *g, uint32_t size)
{
    AUTO_FREE char *before = buf_take(&g->out);
    g->n_callable = g->n_helpers;
    write_inputs(g);
    const size_t first_variable = g->n_variables;
    write_group_setup(g);
    const struct context c = { .uniform = true, .may_return = !has_barriers(g) };
    for (uint32_t n = 3 + pick(g, 3); n > 0 && g->out.length < MIN_BODY; n--)
        write_declaration(g, c);
    write_statements(g, c, (size_t)size * (MIN_BODY + pick(g, MAX_BODY - MIN_BODY)));
    write_results(g, first_variable);
    AUTO_FREE char *body = buf_take(&g->out);
    buf_addf(&g->out, "%skernel void %s(%s) {%s}\n", before, g->launch->kernel, g->parameters.data,
             body);
}

static void generator_free(struct generator *g)
{
    for (size_t i = 0; i < g->n_shapes; i++)
        free(g->shapes[i]);
    free(g->shapes);
    free(g->variables);
    strings_free(&g->texts);
    buf_free(&g->parameters);
    buf_free(&g->out);
}

static void add_kernel(const struct recipe *recipe, struct launch *launch, struct buf *source)
{
    AUTO(generator_free)
    struct generator g = { .random = { recipe->seed },
                           .seed = recipe->seed,
                           .features = recipe->features,
                           .launch = launch };
    g.operations = random_next(&g.random);
    g.first_name = pick(&g, UINT16_MAX);
    choose_palette(&g);
    choose_launch(&g);
    write_records(&g);
    for (uint32_t n = has(&g, FEATURE(TABLES)) ? 1 + pick(&g, 2) : 0; n > 0; n--)
        write_table(&g);
    for (uint32_t n = has(&g, FEATURE(HELPERS)) ? 1 + pick(&g, 2) : 0; n > 0; n--)
        write_helper(&g);
    write_kernel(&g, MIN(MAX(recipe->size, 1), GENERATE_MAX_SIZE));
    buf_adds(source, g.out.data);
}

static char *command_for(const struct recipe *recipe)
{
    struct buf text = { 0 };
    buf_addf(&text, "bugctl generate --seed %" PRIu64, recipe->seed);
    AUTO_FREE char *features = features_text(recipe->features);
    if (recipe->features != generate_features(recipe->seed))
        buf_addf(&text, " --features '%s'", features);
    if (recipe->size > 1)
        buf_addf(&text, " --size %u", recipe->size);
    return buf_take(&text);
}

static void set_source(struct kernel_case *c, const char *text, bool has_doubles)
{
    const char *pragma = has_doubles ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "";
    AUTO_FREE char *whole = xasprintf("%s%s", pragma, text);
    case_set_source(c, source_format(whole));
    c->device_extensions = has_doubles ? xstrdup("cl_khr_fp64") : NULL;
    c->clc_version_min = strstr(text, "popcount(") || strstr(text, "printf(") ? 12 : 11;
}

struct kernel_case *generate_batch(const struct recipe *recipes, size_t count)
{
    AUTO_FREE char *name =
        count == 1 ? xasprintf("seed-%" PRIu64, recipes->seed) : xasprintf("batch-of-%zu", count);
    struct kernel_case *c = case_new(name);
    AUTO_BUF source = { 0 };
    uint64_t features = 0;
    for (size_t i = 0; i < count; i++) {
        add_kernel(&recipes[i], PUSH(c->launches, c->n_launches), &source);
        strings_take(&c->notes, command_for(&recipes[i]));
        features |= recipes[i].features;
    }
    set_source(c, buf_text(&source), features & FEATURE(DOUBLES));
    return c;
}

struct kernel_case *generate_case(const struct recipe *recipe)
{
    return generate_batch(recipe, 1);
}
