/*
 * Arrays for loops and vector loads to work on, in every memory. An item's rows are its own, so it
 * may write them anywhere; some are views of others, which the compiler cannot always tell.
 */
#include "fuzz/sources/generator/generator.h"

enum {
    MIN_LENGTH = 12,
    MAX_LENGTH = 48,
    MAX_ELEMENTS = 1024, /* in a buffer, unless that makes its rows too short */
    MAX_LOCAL_BYTES = 4096,
    MAX_SHIFT = 3, /* of a view */
    LOOKUP_LENGTH = 256,
    N_HALVES = 32,
};

const char *row_element(struct generator *g, const struct row *row, const char *index)
{
    return keep(g, row->pitch == 1 ? xasprintf("%s[%s]", row->name, index)
                                   : xasprintf("%s[(%s) * %u]", row->name, index, row->pitch));
}

static void add_row(struct generator *g, struct row row)
{
    g->rows[g->n_rows++] = row;
    if (row.pitch == 1)
        add_variable(g, row.name, array_shape(g, number_shape(g, row.type), row.length),
                     row.is_written ? ACCESS_POINT : ACCESS_READ)
            ->memory = row.memory;
}

static const char *pointer_type(struct generator *g, const struct row *row, bool is_restricted)
{
    return keep(g, xasprintf("%s %s *%s", memory_name(row->memory), type_name(g, row->type),
                             is_restricted ? "restrict" : ""));
}

/* `start` is where the row starts, as an expression of its own type. */
static void write_view(struct generator *g, struct row row, const char *start)
{
    row.name = new_name(g);
    if (!scalar_is_float(row.type.scalar) && row.type.width == 1 && one_in(g, 4)) {
        row.type.scalar = SCALAR_UCHAR;
        start = keep(g, xasprintf("(%s)(%s)", pointer_type(g, &row, false), start));
    }
    row.length -= MAX_SHIFT;
    say(g, UINT_TYPE, "%s%s = %s + ${1U $U $U $x} %% %uU;", pointer_type(g, &row, false), row.name,
        start, MAX_SHIFT + 1);
    add_row(g, row);
}

/* The same buffer again, as another argument. */
static const char *add_alias(struct generator *g, const struct row *row)
{
    const struct arg original = g->launch->args[g->launch->n_args - 1];
    const char *name = new_name(g);
    struct arg *arg = add_argument(g, pointer_type(g, row, false), name);
    arg->kind = ARG_ALIAS;
    arg->alias_index = original.index;
    arg->size = original.size;
    return name;
}

static void write_global_row(struct generator *g, struct row row)
{
    enum { INTERLEAVED, ALIASED, VIEWED, RESTRICTED, PLAIN };
    const uint32_t kind = has(g, FEATURE(STRIDES)) ? pick(g, PLAIN + 1) : PLAIN;
    const char *all = add_buffer(g, pointer_type(g, &row, kind == RESTRICTED), row.type,
                                 (size_t)g->items * row.length, OUTPUT_COMPARED);
    const char *alias = kind == ALIASED ? add_alias(g, &row) : NULL;
    const char *offset =
        kind == INTERLEAVED ? g->item : keep(g, xasprintf("%s * %u", g->item, row.length));
    row.pitch = kind == INTERLEAVED ? g->items : 1;
    buf_addf(&g->out, "%s%s = %s + %s;", pointer_type(g, &row, false), row.name, all, offset);
    add_row(g, row);
    if (kind == ALIASED || kind == VIEWED)
        write_view(g, row, alias ? keep(g, xasprintf("%s + %s", alias, offset)) : row.name);
}

static void write_filled_row(struct generator *g, struct row row)
{
    const char *i = new_name(g);
    if (row.memory == IN_LOCAL) {
        const char *all = new_name(g);
        say(g, row.type, "local $T %s[%u]; local $T *%s = %s + %s * %u;", all,
            g->group_size * row.length, row.name, all, g->local_item, row.length);
    } else {
        say(g, row.type, "$T %s[%u];", row.name, row.length);
    }
    buf_addf(&g->out, "for (uint %s = 0; %s < %u; %s++) %s[%s] = ", i, i, row.length, i, row.name,
             i);
    const struct variable word = { .text = keep(g, xasprintf("%s[(%s + %s) %% %uU]", g->input,
                                                             g->item, i, INPUT_LENGTH)),
                                   .shape = number_shape(g, UINT_TYPE) };
    const struct place place = place_in(g, &word);
    write_read(g, &place, row.type, 0);
    buf_adds(&g->out, ";");
    add_row(g, row);
    if (has(g, FEATURE(STRIDES)) && one_in(g, 3))
        write_view(g, row, row.name);
}

static struct row pick_row(struct generator *g)
{
    struct row row = { .name = new_name(g), .pitch = 1, .memory = IN_GLOBAL, .is_written = true };
    row.type = pick_type(g);
    if (g->n_rows == 0 || row.type.width > 4 || !one_in(g, 3))
        row.type.width = 1;
    const uint32_t most =
        MIN(MAX(MAX_ELEMENTS / g->items / row.type.width, MIN_LENGTH), MAX_LENGTH);
    row.length = most - pick(g, (most - MIN_LENGTH) / 2 + 1);
    return row;
}

void write_rows(struct generator *g)
{
    if (!has_any(g, FEATURE(NESTS) | FEATURE(STRIDES) | FEATURE(VLOADS)))
        return;
    for (uint32_t n = has(g, FEATURE(NESTS)) ? 2 + pick(g, 2) : 1; n > 0; n--) {
        struct row row = pick_row(g);
        const uint32_t kind = pick(g, g->n_rows == 0 ? 6 : 9);
        const size_t bytes = value_type_size(row.type) * row.length * g->group_size;
        if (kind < 4) {
            write_global_row(g, row);
        } else if (kind < 6) {
            row.memory =
                g->local_item && bytes <= MAX_LOCAL_BYTES && one_in(g, 2) ? IN_LOCAL : IN_PRIVATE;
            write_filled_row(g, row);
        } else {
            row.memory = kind == 6 ? IN_CONSTANT : IN_GLOBAL;
            row.is_written = false;
            row.name =
                add_buffer(g, pointer_type(g, &row, false), row.type, row.length, OUTPUT_NONE);
            add_row(g, row);
        }
    }
}

void write_row_results(struct generator *g)
{
    for (const struct row *row = g->rows; row < g->rows + g->n_rows; row++) {
        if (row->memory == IN_GLOBAL || !row->is_written)
            continue;
        const char *i = new_name(g);
        buf_addf(&g->out, "for (int %s = 0; %s < %u; %s++) {", i, i, row->length, i);
        write_fold(g, &(struct variable){ .text = row_element(g, row, i),
                                          .shape = number_shape(g, row->type) });
        buf_adds(&g->out, "}");
    }
}

/* A vectoriser must see which of these indexes stop being consecutive from one item to the next. */
struct place pick_gathered(struct generator *g)
{
    static const char *const indexes[] = {
        "(uchar)($@ + ${180 245 250})", "(char)($@ + ${60 120 125}) + 128",
        "(uchar)($@ * ${2 3 7} + $U)",  "($@ + ${1 5 $U}) & ${3 7 15 255}",
        "$@ * 2 + ${0 1 33}",           "${100 255} - $@",
        "$@ ${/ % >> ^ |} ${1 2 3 4}",  "(int)$@ - (int)($U & 7U) + 8",
        "(uint)($@ - 3U) % 256U",       "min((uint)$@, $U & 15U)",
    };
    if (!g->lookup) {
        g->lookup_type = (struct value_type){ pick_type(g).scalar, 1 };
        g->lookup = add_parameter(g, new_name(g), g->lookup_type, LOOKUP_LENGTH, OUTPUT_NONE);
    }
    const char *subject = g->subject;
    const size_t start = g->out.length;
    g->subject = g->item;
    say(g, UINT_TYPE, "%s[%s]", g->lookup, indexes[pick(g, ARRAY_SIZE(indexes))]);
    g->subject = subject;
    return place_in(g, &(struct variable){ .text = take_back(g, start),
                                           .shape = number_shape(g, g->lookup_type) });
}

static uint32_t pick_width(struct generator *g, uint32_t most)
{
    static const uint32_t widths[] = { 2, 3, 3, 4, 4, 8, 16 };
    for (;;) {
        const uint32_t width = widths[pick(g, ARRAY_SIZE(widths))];
        if (width <= most)
            return width;
    }
}

/* "offset, pointer", aligned only to an element unless `shift` is 0. */
static const char *pick_span(struct generator *g, const char *pointer, uint32_t length,
                             uint32_t width, uint32_t shift)
{
    const uint32_t count = (length - shift) / width;
    const char *offset = one_in(g, 2) ? keep(g, xasprintf("%u", pick(g, count)))
                                      : keep(g, xasprintf("$x %% %uU", count));
    return keep(g, xasprintf("%s, %s + %u", offset, pointer, shift));
}

void write_transfer(struct generator *g, struct context c)
{
    const struct row *row = &g->rows[pick(g, g->n_rows)];
    if (row->pitch != 1 || row->type.width != 1) {
        write_assignment(g, c);
        return;
    }
    const uint32_t shift = pick(g, 4);
    const struct value_type type = { row->type.scalar, pick_width(g, row->length - shift) };
    const char *span = pick_span(g, row->name, row->length, type.width, shift);
    if (row->is_written && one_in(g, 2))
        say(g, type, "vstore$n($e, %s);", span);
    else
        declare(g, type, keep(g, xasprintf("vload$n(%s)", span)));
}

/* A stored half is rounded in one known way, so it is as exact as what went in. */
void write_half_transfer(struct generator *g, struct context c)
{
    (void)c;
    if (!g->halves)
        g->halves = add_buffer(g, "global half *", (struct value_type){ SCALAR_HALF, 1 },
                               (size_t)g->items * N_HALVES, OUTPUT_COMPARED);
    struct value_type type = { SCALAR_FLOAT, one_in(g, 3) ? 1 : pick_width(g, 16) };
    const bool is_aligned = type.width > 1 && one_in(g, 3);
    const uint32_t shift = is_aligned ? 0 : pick(g, 4);
    const char *span =
        pick_span(g, keep(g, xasprintf("%s + %s * %u", g->halves, g->item, N_HALVES)), N_HALVES,
                  is_aligned && type.width == 3 ? 4 : type.width, shift);
    if (one_in(g, 2)) {
        declare(g, type, keep(g, xasprintf("vload%s_half$n(%s)", is_aligned ? "a" : "", span)));
        return;
    }
    type.scalar = has(g, FEATURE(DOUBLES)) && one_in(g, 2) ? SCALAR_DOUBLE : SCALAR_FLOAT;
    say(g, type, "vstore%s_half$n%s(fmod($e, #60000), %s);", is_aligned ? "a" : "",
        one_in(g, 5) ? "" : "${_rte _rtz _rtp _rtn}", span);
}
