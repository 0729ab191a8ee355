/* The leaves of expressions: literals, and the numbers within variables. */
#include <inttypes.h>

#include "fuzz/sources/generator/generator.h"

/* `value` is within the type's range; for ulong it holds the bits. */
static void write_digits(struct generator *g, enum scalar scalar, int64_t value)
{
    static const char *const suffixes[SCALAR_DOUBLE + 1] = {
        [SCALAR_UINT] = "U",    [SCALAR_LONG] = "L",    [SCALAR_ULONG] = "UL",
        [SCALAR_FLOAT] = ".0f", [SCALAR_DOUBLE] = ".0",
    };
    const char *suffix = suffixes[scalar] ? suffixes[scalar] : "";
    if (value == INT64_MIN && scalar == SCALAR_LONG)
        buf_adds(&g->out, "LONG_MIN");
    else if (value == INT32_MIN && scalar == SCALAR_INT)
        buf_adds(&g->out, "INT_MIN");
    else if ((scalar == SCALAR_UINT || scalar == SCALAR_ULONG) && (uint64_t)value > 255)
        buf_addf(&g->out, "0x%" PRIx64 "%s", (uint64_t)value, suffix);
    else
        buf_addf(&g->out, " %" PRId64 "%s", value, suffix);
}

void write_number(struct generator *g, struct value_type type, int64_t value)
{
    if (type.width > 1 || scalar_size(type.scalar) < sizeof(int32_t))
        buf_addf(&g->out, "(%s)", type_name(g, type));
    buf_adds(&g->out, type.width > 1 ? "(" : "");
    write_digits(g, type.scalar, value);
    buf_adds(&g->out, type.width > 1 ? ")" : "");
}

/* Compilers go wrong at the edges: around zero, powers of two, and the ends of the range. */
static int64_t pick_value(struct generator *g, enum scalar scalar)
{
    if (scalar_is_float(scalar))
        return (int64_t)pick(g, 2001) - 1000;
    const uint32_t bits = 8 * (uint32_t)scalar_size(scalar), kind = pick(g, 6);
    uint64_t value = random_next(&g->random);
    if (kind < 2)
        value = value % 12 - 2;
    else if (kind < 4)
        value = (UINT64_C(1) << (kind == 2 ? bits - 1 : value % bits)) - (value >> 63);
    uint8_t bytes[sizeof value];
    scalar_set_bits(scalar, value, bytes);
    return scalar_integer(scalar, bytes);
}

void write_literal(struct generator *g, struct value_type type)
{
    if (type.width == 1 || type.width > 4 || one_in(g, 2)) {
        write_number(g, type, pick_value(g, type.scalar));
        return;
    }
    buf_addf(&g->out, "(%s)(", type_name(g, type));
    for (uint32_t i = 0; i < type.width; i++) {
        write_digits(g, type.scalar, pick_value(g, type.scalar));
        buf_adds(&g->out, i + 1 < type.width ? "," : ")");
    }
}

struct variable *add_variable(struct generator *g, const char *text, const struct shape *shape,
                              enum access access)
{
    struct variable *variable = PUSH(g->variables, g->n_variables);
    *variable = (struct variable){ text, shape, access, IN_PRIVATE };
    return variable;
}

const char *declare(struct generator *g, struct value_type type, const char *text)
{
    const char *name = new_name(g);
    say(g, type, "$T %s = %s;", name, text);
    add_variable(g, name, number_shape(g, type), ACCESS_POINT);
    return name;
}

struct place place_in(struct generator *g, const struct variable *variable)
{
    struct place place = { .variable = *variable };
    const struct shape *shape = variable->shape;
    for (size_t i = 0; shape->kind != SHAPE_NUMBER; i++) {
        place.fields[i] = shape->kind == SHAPE_ARRAY ? 0 : pick(g, shape->count);
        shape = shape->parts[place.fields[i]];
    }
    place.type = shape->number;
    return place;
}

struct place pick_place(struct generator *g, enum access access)
{
    /* Often one of the newest, so that values are used soon after they are made. */
    for (;;) {
        const uint32_t count = (uint32_t)g->n_variables;
        const uint32_t among = one_in(g, g->in_nest ? 5 : 2) ? count : MIN(count, 4);
        const struct variable *variable = &g->variables[count - 1 - pick(g, among)];
        if (variable->access >= access)
            return place_in(g, variable);
    }
}

static void write_index(struct generator *g, uint32_t length, uint32_t depth)
{
    if (depth == 0 || one_in(g, 3)) {
        buf_addf(&g->out, "[%u]", pick(g, length));
        return;
    }
    buf_adds(&g->out, "[");
    write_expression(g, UINT_TYPE, depth - 1, false);
    buf_addf(&g->out, " %% %uU]", length);
}

void write_place(struct generator *g, const struct place *place, uint32_t depth)
{
    buf_addf(&g->out, " %s", place->variable.text);
    const struct shape *shape = place->variable.shape;
    for (size_t i = 0; shape->kind != SHAPE_NUMBER; shape = shape->parts[place->fields[i++]]) {
        if (shape->kind == SHAPE_ARRAY)
            write_index(g, shape->count, depth);
        else
            buf_addf(&g->out, ".%s", shape->field_names[place->fields[i]]);
    }
}

static void write_lanes(struct generator *g, uint32_t from, uint32_t count)
{
    const bool by_letter = from <= 4 && count <= 4 && one_in(g, 2);
    buf_adds(&g->out, by_letter ? "." : ".s");
    for (uint32_t i = 0; i < count; i++)
        buf_addc(&g->out, (by_letter ? "xyzw" : "0123456789abcdef")[pick(g, from)]);
}

void write_read(struct generator *g, const struct place *place, struct value_type type,
                uint32_t depth)
{
    const struct value_type from = place->type;
    const bool spreads = from.width == 1 && type.width > 1;
    const char *converted =
        type_name(g, (struct value_type){ type.scalar, spreads ? 1 : type.width });
    const bool saturates = scalar_is_float(from.scalar) && !scalar_is_float(type.scalar);
    const bool calls = from.scalar != type.scalar && (saturates || (type.width > 1 && !spreads));
    if (spreads)
        buf_addf(&g->out, "(%s)(", type_name(g, type));
    if (calls)
        buf_addf(&g->out, " convert_%s%s(", converted, saturates ? "_sat" : "");
    else if (from.scalar != type.scalar)
        buf_addf(&g->out, "(%s)", converted);
    write_place(g, place, depth);
    if (from.width > 1 && (from.width != type.width || (has(g, FEATURE(SWIZZLES)) && one_in(g, 4))))
        write_lanes(g, from.width, type.width);
    buf_addf(&g->out, "%.*s", calls + spreads, "))");
}

static struct place pick_input(struct generator *g)
{
    if (has(g, FEATURE(STRIDES)) && one_in(g, 2))
        return pick_gathered(g);
    const char *text =
        keep(g, xasprintf("%s[%s + %u]", g->input, g->item, pick(g, INPUT_LENGTH - g->items + 1)));
    return place_in(g, &(struct variable){ .text = text, .shape = number_shape(g, UINT_TYPE) });
}

static struct place pick_readable(struct generator *g)
{
    if (has(g, FEATURE(IDS)) && one_in(g, 12)) {
        const char *query = pick_query(g);
        return place_in(g,
                        &(struct variable){ .text = query, .shape = number_shape(g, UINT_TYPE) });
    }
    return g->input && one_in(g, 8) ? pick_input(g) : pick_place(g, ACCESS_READ);
}

void write_leaf(struct generator *g, struct value_type type, uint32_t depth)
{
    if (g->n_variables == 0 || one_in(g, 6)) {
        write_literal(g, type);
        return;
    }
    struct place place = pick_readable(g);
    if (!same_type(place.type, type) && !g->in_nest && one_in(g, 2))
        place = pick_place(g, ACCESS_READ);
    write_read(g, &place, type, depth);
}
