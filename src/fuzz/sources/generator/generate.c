/* A kernel as a whole: its inputs, the order of its parts, and how its results get out. */
#include <inttypes.h>

#include "fuzz/sources/generator/demands.h"
#include "fuzz/sources/generator/generate.h"
#include "fuzz/sources/generator/generator.h"

/* Bytes of unformatted statements, at size 1. */
enum { MIN_BODY = 1100, MAX_BODY = 2300 };

/* A case asks for these only if it has come to use them, so that more drivers can vouch for it. */
#define SELDOM_USED                                                                      \
    (FEATURE(POPCOUNT) | FEATURE(PRINTF) | FEATURE(BIT_FIELDS) | FEATURE(DOT_PRODUCTS) | \
     FEATURE(SHUFFLES) | FEATURE(SUB_GROUP_ARITHMETIC))

static void write_inputs(struct generator *g)
{
    const char *output = pick_word(g, "out result dst answer");
    add_parameter(g, output, UINT_TYPE, g->items, OUTPUT_COMPARED);
    g->input =
        add_parameter(g, pick_word(g, "in src data words"), UINT_TYPE, INPUT_LENGTH, OUTPUT_NONE);
    write_ids(g);
    g->output = keep(g, xasprintf("%s[%s]", output, g->item));
    if (has(g, FEATURE(IDS)) && !has_barriers(g) && !one_in(g, 3))
        write_guard(g);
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
    write_row_results(g);
    write_math_results(g);
    write_atomic_results(g);
    buf_addf(&g->out, "%s %s %s;", g->output, pick_word(g, "= = ^= +="), g->total);
}

/* The body comes first, since its statements add parameters as they need them. */
static void write_kernel(struct generator *g, uint32_t size)
{
    AUTO_FREE char *before = buf_take(&g->out);
    write_inputs(g);
    write_rows(g);
    const size_t first_variable = g->n_variables;
    if (has(g, FEATURE(GLOBALS)))
        write_own_global(g);
    write_group_setup(g);
    write_sub_group_setup(g);
    write_atomic_setup(g);
    write_image_setup(g);
    write_math_setup(g);
    const struct context c = { .company = GROUP, .may_return = !has_barriers(g) };
    for (uint32_t n = 2 + pick(g, 3); n > 0 && g->out.length < MIN_BODY; n--)
        write_declaration(g, c);
    write_statements(g, c, (size_t)size * (MIN_BODY + pick(g, MAX_BODY - MIN_BODY)));
    write_results(g, first_variable);
    AUTO_FREE char *body = buf_take(&g->out);
    buf_addf(&g->out, "%s%s", before, buf_text(&g->ahead));
    write_attributes(g);
    buf_addf(&g->out, "kernel void %s(%s) {%s}\n", g->launch->kernel, g->parameters.data, body);
}

static void generator_free(struct generator *g)
{
    for (size_t i = 0; i < g->n_shapes; i++)
        free(g->shapes[i]);
    free(g->shapes);
    free(g->variables);
    strings_free(&g->texts);
    buf_free(&g->parameters);
    buf_free(&g->arguments);
    buf_free(&g->ahead);
    buf_free(&g->out);
}

/* Returns the features that the device must have. */
static uint64_t add_kernel(const struct recipe *recipe, struct kernel_case *c, struct buf *source)
{
    AUTO(generator_free)
    struct generator g = { .random = { recipe->seed },
                           .seed = recipe->seed,
                           .features = features_settle(recipe->features),
                           .launch = PUSH(c->launches, c->n_launches) };
    if (!has_exact_reals(&g))
        g.features &= ~(FEATURE(FLOATS) | FEATURE(DOUBLES));
    g.operations = random_next(&g.random);
    g.first_name = pick(&g, UINT16_MAX);
    choose_palette(&g);
    choose_launch(&g);
    choose_tile(&g);
    write_records(&g);
    write_outer_variables(&g);
    write_helpers(&g);
    write_kernel(&g, MIN(MAX(recipe->size, 1), GENERATE_MAX_SIZE));
    if (has(&g, FEATURE(LAUNCHES))) {
        struct launch second = { 0 };
        write_second_launch(&g, &second);
        *PUSH(c->launches, c->n_launches) = second;
    }
    buf_adds(source, g.out.data);
    return g.features & (g.used | ~SELDOM_USED);
}

static const char *option_of(uint64_t seed)
{
    static const char *const options[] = {
        "-cl-opt-disable",       "-cl-opt-disable",
        "-cl-opt-disable",       "-cl-fast-relaxed-math",
        "-cl-mad-enable",        "-cl-denorms-are-zero -cl-no-signed-zeros",
        "-cl-finite-math-only",  "-cl-unsafe-math-optimizations",
        "-cl-fast-relaxed-math",
    };
    return options[random_mix(seed / SEEDS_ALIKE + 1) % ARRAY_SIZE(options)];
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

struct kernel_case *generate_batch(const struct recipe *recipes, size_t count)
{
    AUTO_FREE char *name =
        count == 1 ? xasprintf("seed-%" PRIu64, recipes->seed) : xasprintf("batch-of-%zu", count);
    struct kernel_case *c = case_new(name);
    AUTO_BUF source = { 0 };
    uint64_t features = 0;
    for (size_t i = 0; i < count; i++) {
        if (recipes[i].features & ~features & FEATURE(OPTIONS))
            case_add_options(c, option_of(recipes[i].seed));
        features |= add_kernel(&recipes[i], c, &source);
        strings_take(&c->notes, command_for(&recipes[i]));
    }
    demands_set_source(c, buf_text(&source), features);
    return c;
}

struct kernel_case *generate_case(const struct recipe *recipe)
{
    return generate_batch(recipe, 1);
}
