/*
 * Loops of the kind that compilers vectorise, unroll and interchange: a counter with a real trip
 * count, elements at affine indexes, reductions, inductions and recurrences. A counter's greatest
 * value is known, so an index needs no remainder, which would hide its stride.
 */
#include "fuzz/sources/generator/generator.h"
#include "fuzz/sources/generator/operations.h"

enum { MAX_INNER_TRIPS = 9 };

struct counter {
    const char *name;
    uint32_t last; /* it lies from 0 to this */
};

struct nest {
    struct counter counters[2];
    uint32_t depth;
    /* They come into scope after the nest, since one that is read within is no reduction. */
    struct variable sums[2];
    uint32_t n_sums;
    struct context context;
};

static const struct {
    uint32_t traits;
    const char *text;
} reductions[] = {
    { UNSIGNED, "$@ += $e;" },
    { UNSIGNED, "$@ -= $e;" },
    { UNSIGNED | UNPROMOTED, "$@ += $e * $e;" },
    { UNSIGNED | UNPROMOTED, "$@ *= $e | #1;" },
    { UNSIGNED | UNPROMOTED, "$@ = $@ * $d + $e;" },
    { UNSIGNED | WORD_OR_MORE, "$@ += $C($h) * $C($h);" },
    { UNSIGNED, "if ($c) $@ += ${#1 $e};" },
    /* It starts small, and there are too few rounds for these to reach an end of its range. */
    { SIGNED | WORD_OR_MORE, "$@ += $e >> ($B - 12);" },
    { INTEGER, "$@ ${^ ^ | &}= $e;" },
    { REAL, "$@ += $e;" },
    { 0, "$@ = ${min max}($@, $e);" },
    { SCALAR, "if ($y ${< >} $@) $@ = $y;" },
    { 0, "$@ = $c ? $e : $@;" },
    { 0, "$@ = $e;" },
};

static const char *pick_reduction(struct generator *g, struct value_type type)
{
    for (;;) {
        const uint32_t i = pick(g, ARRAY_SIZE(reductions));
        if ((reductions[i].traits & traits_of(type)) == reductions[i].traits)
            return reductions[i].text;
    }
}

/* At most `most`. */
static const char *write_trips(struct generator *g, const struct nest *n, struct value_type type,
                               uint32_t most)
{
    const uint32_t kind = pick(g, 8);
    if (kind < 2)
        return keep(g, xasprintf("%u", most));
    const char *name = new_name(g);
    if (kind == 2 && n->depth > 0)
        say(g, type, "$T %s = min((uint)%s, %uU);", name, n->counters[0].name, most);
    else if (kind < 6)
        say(g, type, "$T %s = %uU - $U %% %uU;", name, most, MIN(most + 1, 8));
    else
        say(g, type, "$T %s = $x %% %uU;", name, most + 1);
    return name;
}

static void write_head(struct generator *g, struct value_type type, const char *i,
                       const char *trips)
{
    const uint32_t kind = pick(g, 9);
    const bool has_hint = has_any(g, FEATURES_LANGUAGES) && one_in(g, 5);
    say(g, type,
        "%s for ($T %s = ", has_hint ? "__attribute__((opencl_unroll_hint(${1 2 3 4})))" : "", i);
    if (kind == 0)
        buf_addf(&g->out, "%s; %s-- > 0;) {", trips, i);
    else if (kind == 1 && scalar_is_signed(type.scalar))
        say(g, type, "%s - 1; %s >= 0; %s -= ${1 1 2 3}) {", trips, i, i);
    else if (kind == 2)
        buf_addf(&g->out, "0; %s != %s; %s++) {", i, trips, i);
    else if (kind == 3)
        buf_addf(&g->out, "0; %s + 1 <= %s; %s++) {", i, trips, i);
    else if (kind == 4)
        say(g, type, "${0 1 ($U&3U) ($x&3U)}; %s < %s; %s += ${1 2 3}) {", i, trips, i);
    else
        buf_addf(&g->out, "0; %s < %s; %s++) {", i, trips, i);
}

static const char *pick_index(struct generator *g, const struct nest *n, uint32_t length)
{
    const struct counter *inner = &n->counters[n->depth - 1], *outer = &n->counters[0];
    if (one_in(g, 12))
        return keep(g, xasprintf("%s[(%s + %s) %% %uU] %% %uU", g->input, g->item, inner->name,
                                 INPUT_LENGTH, length));
    uint32_t factor = one_in(g, 3) ? 2 + pick(g, 3) : 1;
    factor = factor * inner->last < length ? factor : 1;
    uint32_t reach = factor * inner->last;
    const char *text =
        factor > 1 ? keep(g, xasprintf("%s * %u", inner->name, factor)) : inner->name;
    if (n->depth > 1 && !one_in(g, 3)) {
        const uint32_t pitch = (reach + 1) * (outer->last + 1) <= length ? reach + 1 : 1;
        text = keep(g, pitch > 1 ? xasprintf("%s * %u + %s", outer->name, pitch, text)
                                 : xasprintf("%s + %s", outer->name, text));
        reach += pitch * outer->last;
    }
    if (reach >= length)
        return keep(g, xasprintf("(%s) %% %u", text, length));
    const uint32_t shift = pick(g, MIN(length - reach, 5));
    if (one_in(g, 6))
        return keep(g, xasprintf("%u - (%s)", reach + shift, text));
    return shift ? keep(g, xasprintf("%s + %u", text, shift)) : text;
}

static void add_element(struct generator *g, const struct nest *n, const struct row *row)
{
    const char *text = row_element(g, row, pick_index(g, n, row->length));
    add_variable(g, text, number_shape(g, row->type), row->is_written ? ACCESS_POINT : ACCESS_READ)
        ->memory = row->memory;
}

static const struct row *pick_written_row(struct generator *g)
{
    for (;;) {
        const struct row *row = &g->rows[pick(g, g->n_rows)];
        if (row->is_written)
            return row;
    }
}

static void write_store(struct generator *g, const struct nest *n)
{
    const struct row *row = pick_written_row(g);
    const char *element = row_element(g, row, pick_index(g, n, row->length));
    const uint32_t traits = traits_of(row->type);
    const char *op = traits & UNSIGNED ? "${= = += ^=}" : traits & SIGNED ? "${= = ^=}" : "=";
    const uint32_t kind = has(g, FEATURE(BRANCHES)) ? pick(g, 6) : 2;
    say(g, row->type, "%s%s %s $e;", kind < 2 ? "if ($c)" : "", element, op);
    if (kind == 0)
        say(g, row->type, "else %s = $e;", element);
}

static void write_loop(struct generator *g, struct nest *n, uint32_t most);

static void write_step(struct generator *g, struct nest *n)
{
    const uint32_t kind = pick(g, 12);
    if (kind == 0 && has(g, FEATURE(JUMPS)))
        fill(g, "if (($e & 15U) == 3U) ${break break continue};", UINT_TYPE, 1);
    else if (kind == 1)
        write_statement(g, n->context);
    else if (kind < 5 && n->depth == 1)
        write_loop(g, n, 2 + pick(g, MAX_INNER_TRIPS - 1));
    else if (kind < 8 && g->math.input)
        write_math(g, n->context);
    else
        write_store(g, n);
}

/* A second induction, or a value from the round before. Returns the statement that moves it on. */
static const char *write_follower(struct generator *g)
{
    const struct value_type type = { pick_integer(g), 1 };
    const char *name = new_name(g);
    say(g, type, "$T %s = $E;", name);
    add_variable(g, name, number_shape(g, type), ACCESS_READ);
    if (!scalar_is_signed(type.scalar) && !one_in(g, 3)) {
        const size_t start = g->out.length;
        say(g, type, "%s ${+= += -=} ${#1 $k $y};", name);
        return take_back(g, start);
    }
    return keep(g, xasprintf("%s = (%s)$x;", name, type_name(g, type)));
}

static void write_loop(struct generator *g, struct nest *n, uint32_t most)
{
    const size_t outer = g->n_variables;
    const struct value_type type = { one_in(g, 2) ? SCALAR_INT : pick_integer(g), 1 };
    const char *follower = one_in(g, 3) ? write_follower(g) : "";
    const char *trips = write_trips(g, n, type, most), *i = new_name(g);
    write_head(g, type, i, trips);
    n->counters[n->depth++] = (struct counter){ i, most - 1 };
    add_variable(g, i, number_shape(g, type), ACCESS_READ);
    for (uint32_t k = 2 + pick(g, 2); k > 0; k--)
        add_element(g, n, &g->rows[pick(g, g->n_rows)]);

    /* Each sum is made in one loop, the inner one if there is one. */
    for (uint32_t k = pick(g, 2) + (n->n_sums == 0); k > 0; k--)
        write_step(g, n);
    for (; n->n_sums > 0; n->n_sums--) {
        const struct variable *sum = &n->sums[n->n_sums - 1];
        g->subject = sum->text;
        say(g, sum->shape->number, "%s", pick_reduction(g, sum->shape->number));
    }
    say(g, UINT_TYPE, "%s}", follower);
    n->depth--;
    g->n_variables = outer + (*follower && n->depth == 0);
}

void write_nest(struct generator *g, struct context c)
{
    struct nest n = { .context = { .depth = c.depth + 2, .in_loop = true } };
    const uint32_t n_sums = n.n_sums = pick(g, ARRAY_SIZE(n.sums) + 1);
    for (uint32_t i = 0; i < n_sums; i++) {
        const struct value_type type =
            one_in(g, 2) ? g->rows[pick(g, g->n_rows)].type : pick_type(g);
        declare(g, type, scalar_is_signed(type.scalar) ? "$e >> ($B / 2)" : "${#0 $e}");
        n.sums[i] = g->variables[--g->n_variables];
    }
    const uint32_t length = g->rows[pick(g, g->n_rows)].length;
    g->in_nest = true;
    write_loop(g, &n, one_in(g, 3) ? length / (2 + pick(g, 3)) : length - pick(g, 5));
    g->in_nest = false;
    for (uint32_t i = 0; i < n_sums; i++)
        write_fold(g, add_variable(g, n.sums[i].text, n.sums[i].shape, ACCESS_POINT));
}
