/* Picks operations, and fills their holes from left to right. */
#include "fuzz/sources/generator/generator.h"
#include "fuzz/sources/generator/operations.h"

enum { USUAL_DEPTH = 2 };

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
    case 'r':
        return pick_same_size(g, type);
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
    if (g->item && has(g, FEATURE(IDS)) && one_in(g, 3)) {
        write_id_condition(g);
    } else if (kind == 0 && depth > 0) {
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
    for (uint32_t i = helper->kind == HELPER_VALUE ? 0 : 1; i < helper->n_parameters; i++) {
        buf_adds(&g->out, i > 0 ? "," : "");
        write_expression(g, helper->parameters[i], depth, true);
    }
}

static void write_call(struct generator *g, struct value_type type, uint32_t depth)
{
    const struct helper *helper = g->n_callable > 0 ? &g->helpers[pick(g, g->n_callable)] : NULL;
    if (!helper || helper->kind != HELPER_VALUE) {
        write_leaf(g, type, depth);
        return;
    }
    /* The call is written aside, and then read as a variable would be. */
    const size_t start = g->out.length;
    buf_addf(&g->out, "%s(", helper->name);
    write_arguments(g, helper, depth);
    buf_adds(&g->out, ")");
    const struct variable call = { .text = take_back(g, start),
                                   .shape = number_shape(g, helper->result) };
    const struct place result = place_in(g, &call);
    write_read(g, &result, type, 0);
}

static void write_limit(struct generator *g, struct value_type type, bool is_least)
{
    const bool is_signed = scalar_is_signed(type.scalar);
    const uint64_t most = UINT64_MAX >> (64 - 8 * scalar_size(type.scalar) + is_signed);
    write_number(g, type, (int64_t)(!is_least ? most : is_signed ? ~most : 0));
}

static void write_conversion(struct generator *g, struct value_type type)
{
    buf_addf(&g->out, type.width > 1 ? " convert_%s" : "(%s)", type_name(g, type));
}

static void fill_hole(struct generator *g, char hole, struct value_type type, uint32_t depth)
{
    switch (hole) {
    case 'T':
        buf_adds(&g->out, type_name(g, type));
        break;
    case 'C':
    case 'W':
        type.scalar += hole == 'W' ? 2 : 0;
        write_conversion(g, type);
        break;
    case 'n':
        if (type.width > 1)
            buf_addf(&g->out, "%u", type.width);
        break;
    case 'B':
        buf_addf(&g->out, "%zu", 8 * scalar_size(type.scalar));
        break;
    case 'N':
    case 'M':
        write_limit(g, type, hole == 'N');
        break;
    case '@':
        buf_adds(&g->out, g->subject);
        break;
    case 'U':
        write_uniform_value(g);
        break;
    case 'k':
        write_literal(g, type);
        break;
    case 'd':
        write_number(g, type, 2 + pick(g, 30));
        break;
    case 'c':
        write_condition(g, MIN(depth, 1));
        break;
    case 'p':
        write_vector_parts(g, type, depth);
        break;
    case 'f':
        write_call(g, type, depth);
        break;
    case 'b':
        write_builtin(g, type, depth);
        break;
    default:
        write_expression(g, type_of_hole(g, hole, type), depth, hole == 'E');
    }
}

static void write_repeated(struct generator *g, struct value_type type, const char **leaf)
{
    if (!*leaf) {
        const size_t start = g->out.length;
        write_leaf(g, type, 0);
        *leaf = take_back(g, start);
    }
    buf_adds(&g->out, *leaf);
}

static void fill_with(struct generator *g, const char *text, struct value_type type, uint32_t depth,
                      const char *leaves[static 2])
{
    while (*text) {
        const size_t plain = strcspn(text, "$#");
        buf_add(&g->out, text, plain);
        text += plain;
        if (*text == '#') {
            char *end = NULL;
            write_number(g, type, strtoll(text + 1, &end, 10));
            text = end;
        } else if (str_starts(text, "${")) {
            AUTO_FREE char *words = xmemdup(text + 2, strcspn(text + 2, "}"));
            fill_with(g, pick_word(g, words), type, depth, leaves);
            text += strlen("${}") + strlen(words);
        } else if (*text == '$') {
            if (text[1] == 'y' || text[1] == 'z')
                write_repeated(g, type, &leaves[text[1] - 'y']);
            else
                fill_hole(g, text[1], type, depth);
            text += 2;
        }
    }
}

void fill(struct generator *g, const char *text, struct value_type type, uint32_t depth)
{
    fill_with(g, text, type, depth, (const char *[2]){ NULL });
}

/* A kernel leaves out half of the optional operations, and uses the rest all the more. */
static const struct operation *pick_operation(struct generator *g, struct value_type type)
{
    const uint32_t traits = traits_of(type);
    for (;;) {
        const uint32_t i = pick(g, (uint32_t)n_operations);
        const struct operation *o = &operations[i];
        const bool is_rare = !str_has_word("$f $b", o->text) && !(g->operations >> i % 64 & 1);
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
    g->used |= o->features;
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
