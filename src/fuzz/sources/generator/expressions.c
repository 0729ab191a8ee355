/* Picks operations, and fills their holes from left to right. */
#include "fuzz/sources/generator/generator.h"
#include "fuzz/sources/generator/operations.h"

enum { USUAL_DEPTH = 2 };

static void fill(struct generator *g, const char *text, struct value_type type, uint32_t depth);

/* The integers come in pairs, signed first, and in order of size. */
static enum scalar signed_twin(enum scalar s)
{
    return scalar_unsigned(s) - 1;
}

static enum scalar half_of(enum scalar s)
{
    return s - 2;
}

static struct value_type pick_same_size(struct generator *g, struct value_type type)
{
    const enum scalar scalar = pick_integer(g);
    const size_t width = value_type_size(type) / scalar_size(scalar);
    if (width == 0 || width > 16)
        return type;
    return (struct value_type){ scalar, (uint32_t)width };
}

static struct value_type type_of_hole(struct generator *g, char hole, struct value_type type)
{
    switch (hole) {
    case 'u':
        return (struct value_type){ scalar_unsigned(type.scalar), type.width };
    case 's':
        return (struct value_type){ signed_twin(type.scalar), type.width };
    case 'h':
        return (struct value_type){ half_of(type.scalar), type.width };
    case 'l':
        return (struct value_type){ scalar_unsigned(half_of(type.scalar)), type.width };
    case 'o':
        return (struct value_type){ pick_integer(g), type.width };
    case 'a':
        return (struct value_type){ pick_type(g).scalar, type.width };
    case 'r':
        return pick_same_size(g, type);
    case 'v':
        type = pick_integer_type(g);
        return (struct value_type){ signed_twin(type.scalar), MAX(type.width, 2) };
    case 'x':
        return UINT_TYPE;
    default:
        return type;
    }
}

static void write_condition(struct generator *g, uint32_t depth)
{
    static const char *const comparisons[] = { "$e < $e",  "$e <= $e", "$e > $e",
                                               "$e >= $e", "$e != $e", "$e == $e" };
    const uint32_t kind = pick(g, 8);
    if (kind == 0 && depth > 0) {
        fill(g, one_in(g, 2) ? "($c) && ($c)" : "($c) || !($c)", UINT_TYPE, depth - 1);
    } else if (kind < 4) {
        fill(g, "($e & ", UINT_TYPE, depth);
        buf_addf(&g->out, "%uU) != 0", 1U << pick(g, 6));
    } else {
        const struct value_type type = { pick_type(g).scalar, 1 };
        fill(g, comparisons[pick(g, ARRAY_SIZE(comparisons))], type, depth);
    }
}

/* Scalars and smaller vectors; few of them, so that wide vectors stay short. */
static void write_vector_parts(struct generator *g, struct value_type type, uint32_t depth)
{
    const bool spreads = one_in(g, 3);
    const uint32_t width = spreads || type.width <= 4 ? 1 : type.width / 2;
    for (uint32_t lane = 0; lane < (spreads ? 1 : type.width); lane += width) {
        buf_adds(&g->out, lane > 0 ? "," : "");
        write_expression(g, (struct value_type){ type.scalar, width }, lane > 0 ? 0 : depth, false);
    }
}

void write_arguments(struct generator *g, const struct helper *helper, uint32_t depth)
{
    for (uint32_t i = helper->stores; i < helper->n_parameters; i++) {
        buf_adds(&g->out, i > 0 ? "," : "");
        write_expression(g, helper->parameters[i], depth, true);
    }
}

static void write_call(struct generator *g, struct value_type type, uint32_t depth)
{
    const struct helper *helper = g->n_callable > 0 ? &g->helpers[pick(g, g->n_callable)] : NULL;
    if (!helper || helper->stores) {
        write_leaf(g, type, depth);
        return;
    }
    /* The call is written aside, and then read as a variable would be. */
    struct buf outer = g->out;
    g->out = (struct buf){ 0 };
    buf_addf(&g->out, "%s(", helper->name);
    write_arguments(g, helper, depth);
    buf_adds(&g->out, ")");
    const struct variable call = { keep(g, buf_take(&g->out)), number_shape(g, helper->result),
                                   ACCESS_READ };
    g->out = outer;
    const struct place result = place_in(g, &call);
    write_read(g, &result, type, 0);
}

static void fill_hole(struct generator *g, char hole, struct value_type type, uint32_t depth)
{
    if (hole == 'T')
        buf_adds(&g->out, type_name(g, type));
    else if (hole == 'C')
        buf_addf(&g->out, type.width > 1 ? " convert_%s" : "(%s)", type_name(g, type));
    else if (hole == 'k')
        write_literal(g, type);
    else if (hole == 'd')
        write_number(g, type, 2 + pick(g, 30));
    else if (hole == 'c')
        write_condition(g, MIN(depth, 1));
    else if (hole == 'p')
        write_vector_parts(g, type, depth);
    else if (hole == 'f')
        write_call(g, type, depth);
    else
        write_expression(g, type_of_hole(g, hole, type), depth, hole == 'E');
}

static void fill(struct generator *g, const char *text, struct value_type type, uint32_t depth)
{
    while (*text) {
        const size_t plain = strcspn(text, "$#");
        buf_add(&g->out, text, plain);
        text += plain;
        if (*text == '$') {
            fill_hole(g, text[1], type, depth);
            text += 2;
        } else if (*text == '#') {
            char *end = NULL;
            write_number(g, type, strtoll(text + 1, &end, 10));
            text = end;
        }
    }
}

/* A kernel leaves out half of the optional operations, and uses the rest all the more. */
static const struct operation *pick_operation(struct generator *g, struct value_type type)
{
    const uint32_t traits = traits_of(type);
    for (;;) {
        const uint32_t i = pick(g, (uint32_t)n_operations);
        const struct operation *o = &operations[i];
        const bool is_rare = o->features != FEATURE(HELPERS) && !(g->operations >> i % 64 & 1);
        if ((o->traits & traits) == o->traits && has(g, o->features) &&
            (o->features == 0 ? one_in(g, 2) : !is_rare))
            return o;
    }
}

void write_expression(struct generator *g, struct value_type type, uint32_t depth, bool bare)
{
    if (depth == 0 || one_in(g, 4)) {
        write_leaf(g, type, depth);
        return;
    }
    const struct operation *o = pick_operation(g, type);
    const bool encloses = o->form == INFIX && !bare;
    if (encloses && traits_of(type) & PROMOTED)
        buf_addf(&g->out, "(%s)", type_name(g, type));
    buf_adds(&g->out, encloses ? "(" : " ");
    fill(g, o->text, type, depth - 1);
    buf_adds(&g->out, encloses ? ")" : "");
}

void say(struct generator *g, struct value_type type, const char *format, ...)
{
    AUTO_BUF text = { 0 };
    va_list args;
    va_start(args, format);
    buf_addv(&text, format, args);
    va_end(args);
    fill(g, buf_text(&text), type, USUAL_DEPTH);
}
