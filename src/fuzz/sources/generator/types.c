/* A kernel draws its types from a small palette, so that values meet without conversions. */
#include "fuzz/sources/generator/generator.h"

bool same_type(struct value_type a, struct value_type b)
{
    return a.scalar == b.scalar && a.width == b.width;
}

enum scalar pick_integer(struct generator *g)
{
    const uint32_t first = has(g, FEATURE(NARROW)) ? SCALAR_CHAR : SCALAR_INT;
    const uint32_t last = has(g, FEATURE(LONG)) ? SCALAR_ULONG : SCALAR_UINT;
    return first + pick(g, last - first + 1);
}

static struct value_type pick_any_type(struct generator *g)
{
    static const uint32_t widths[] = { 2, 2, 4, 4, 8, 16 };
    struct value_type type = { pick_integer(g), 1 };
    if (has(g, FEATURE(FLOATS)) && one_in(g, 3))
        type.scalar = SCALAR_FLOAT;
    if (has(g, FEATURE(DOUBLES)) && one_in(g, 3))
        type.scalar = SCALAR_DOUBLE;
    if (has(g, FEATURE(VECTORS)) && one_in(g, 2))
        type.width = widths[pick(g, ARRAY_SIZE(widths))];
    if (has(g, FEATURE(VECTOR3)) && one_in(g, 3))
        type.width = 3;
    return type;
}

void choose_palette(struct generator *g)
{
    for (size_t i = 0; i < PALETTE_SIZE; i++)
        g->palette[i] = pick_any_type(g);
}

struct value_type pick_type(struct generator *g)
{
    return one_in(g, 8) ? pick_any_type(g) : g->palette[pick(g, PALETTE_SIZE)];
}

struct value_type pick_integer_type(struct generator *g)
{
    struct value_type type = pick_type(g);
    if (scalar_is_float(type.scalar))
        type.scalar = pick_integer(g);
    return type;
}

static struct shape *new_shape(struct generator *g, struct shape shape)
{
    return *PUSH(g->shapes, g->n_shapes) = xmemdup(&shape, sizeof shape);
}

const struct shape *number_shape(struct generator *g, struct value_type type)
{
    return new_shape(g, (struct shape){ .number = type, .name = type_name(g, type) });
}

const struct shape *array_shape(struct generator *g, const struct shape *element, uint32_t length)
{
    return new_shape(g,
                     (struct shape){ .kind = SHAPE_ARRAY, .count = length, .parts = { element } });
}

const struct shape *pick_shape(struct generator *g)
{
    const bool is_record = g->n_records > 0 && one_in(g, 2);
    const struct shape *shape =
        is_record ? g->records[pick(g, g->n_records)] : number_shape(g, pick_type(g));
    if (!has(g, FEATURE(ARRAYS)) || !one_in(g, is_record ? 8 : 3))
        return shape;
    return array_shape(g, shape, 2 + pick(g, is_record ? 1 : 4));
}

/* Only the first record is a field of others, which bounds their depth and size. */
static const struct shape *pick_field(struct generator *g)
{
    if (g->n_records > 0 && one_in(g, 3))
        return g->records[0];
    const struct shape *number = number_shape(g, pick_type(g));
    return has(g, FEATURE(ARRAYS)) && one_in(g, 5) ? array_shape(g, number, 2) : number;
}

/* All members are integers that fill the union, so any may be read after any was written. */
static const struct shape *pick_member(struct generator *g, size_t size)
{
    const enum scalar scalar = pick_integer(g);
    const uint32_t count = (uint32_t)(size / scalar_size(scalar));
    if (count > 1 && has(g, FEATURE(VECTORS)) && one_in(g, 2))
        return number_shape(g, (struct value_type){ scalar, count });
    const struct shape *number = number_shape(g, (struct value_type){ scalar, 1 });
    return count > 1 ? array_shape(g, number, count) : number;
}

static void write_record(struct generator *g, bool is_union)
{
    struct shape *record =
        new_shape(g, (struct shape){ .kind = is_union ? SHAPE_UNION : SHAPE_STRUCT });
    record->name = new_global_name(g, is_union ? "U" : "S");
    record->count = 2 + pick(g, MAX_FIELDS - 1);
    buf_addf(&g->out, "typedef %s {", is_union ? "union" : "struct");
    for (uint32_t i = 0; i < record->count; i++) {
        record->parts[i] = is_union ? pick_member(g, sizeof(uint64_t)) : pick_field(g);
        record->field_names[i] = new_name(g);
        write_declarator(g, record->parts[i], record->field_names[i]);
        buf_adds(&g->out, ";");
    }
    buf_addf(&g->out, "} %s;", record->name);
    g->records[g->n_records++] = record;
}

void write_records(struct generator *g)
{
    if (has(g, FEATURE(UNIONS)))
        write_record(g, true);
    for (uint32_t n = has(g, FEATURE(STRUCTS)) ? 1 + pick(g, 2) : 0; n > 0; n--)
        write_record(g, false);
}

void write_declarator(struct generator *g, const struct shape *shape, const char *name)
{
    if (shape->kind == SHAPE_ARRAY)
        buf_addf(&g->out, "%s %s[%u]", shape->parts[0]->name, name, shape->count);
    else
        buf_addf(&g->out, "%s %s", shape->name, name);
}

static void write_parts(struct generator *g, const struct shape *shape, bool constant)
{
    uint32_t count = shape->kind == SHAPE_UNION ? 1 : shape->count;
    const bool is_cut = count > 1 && has(g, FEATURE(ZERO_FILL)) && one_in(g, 2);
    if (is_cut)
        count = 1 + pick(g, count - 1);
    buf_adds(&g->out, "{");
    for (uint32_t i = 0; i < count; i++) {
        const struct shape *part = shape->parts[shape->kind == SHAPE_ARRAY ? 0 : i];
        buf_adds(&g->out, i > 0 ? "," : "");
        if (part->kind != SHAPE_NUMBER)
            write_parts(g, part, constant);
        else if (is_cut && one_in(g, 2))
            write_number(g, part->number, 0);
        else if (constant || one_in(g, 3))
            write_literal(g, part->number);
        else
            write_leaf(g, part->number, 0);
    }
    buf_adds(&g->out, "}");
}

void write_initialiser(struct generator *g, const struct shape *shape, bool constant)
{
    if (shape->kind == SHAPE_NUMBER)
        write_expression(g, shape->number, pick(g, 3), true);
    else
        write_parts(g, shape, constant);
}
