/*
 * Inexact arithmetic. Its values flow only into two sums, and from there to outputs, where the
 * checker has a range for them. Arguments are kept where a function is tame, so the ranges stay
 * narrow, and a function with steps is only given exact ones.
 */
#include "fuzz/sources/generator/generator.h"

static void write_inexact(struct generator *g, uint32_t depth);

/* `value` has few bits, so every type holds it and every printf spells it alike. */
static void write_real(struct generator *g, struct value_type type, double value)
{
    static const char *const suffixes[] = { "h", "f", "" };
    const char *digits = keep(g, xasprintf("%.10g", value));
    say(g, type, "%s(%s%s%s)", type.width > 1 ? "($T)" : "", digits,
        strchr(digits, '.') ? "" : ".0", suffixes[type.scalar - SCALAR_HALF]);
}

/* At most 4 in size. */
static void write_exact(struct generator *g, struct value_type type)
{
    const uint32_t kind = pick(g, 8);
    if (kind == 0) {
        write_real(g, type, ((double)pick(g, 64) - 31.5) / 8);
    } else if (kind < 5 && same_type(type, g->math.type)) {
        buf_addf(&g->out, " %s[%s + %u]", g->math.input, g->item, pick(g, 8));
    } else {
        say(g, type, "($C(");
        fill(g, "($e & #1023) - #512", (struct value_type){ SCALAR_INT, type.width }, 1);
        buf_adds(&g->out, ") * ");
        write_real(g, type, 1.0 / 128);
        buf_adds(&g->out, ")");
    }
}

static void write_within(struct generator *g, const struct prototype *p, struct value_type type,
                         uint32_t depth)
{
    const bool is_free = p->least == p->most, is_positive = !is_free && p->least >= 0;
    buf_adds(&g->out, is_free ? "" : is_positive ? "fmin(fabs(" : "clamp(");
    if (p->use & USE_SMOOTH && same_type(type, g->math.type))
        write_inexact(g, depth);
    else
        write_exact(g, type);
    if (is_free)
        return;
    buf_adds(&g->out, is_positive ? ") + " : ", ");
    write_real(g, type, p->least);
    buf_adds(&g->out, ", ");
    write_real(g, type, p->most);
    buf_adds(&g->out, ")");
}

/* The checker has no bound for these on half and double. */
static bool is_unbounded(const struct overload *o)
{
    return o->type.scalar != SCALAR_FLOAT && o->prototype->domain == DOMAIN_WEIGHT;
}

static struct overload pick_function(struct generator *g, bool stores)
{
    for (;;) {
        const struct overload o = { &prototypes[pick(g, (uint32_t)n_prototypes)], g->math.type, 0 };
        if (o.prototype->use & (USE_SMOOTH | USE_STEPS) && overload_exists(&o) &&
            !is_unbounded(&o) && stores == (strpbrk(o.prototype->slots, "pq") != NULL))
            return o;
    }
}

/* `part` is the variable that it stores to, if it does. */
static void write_function(struct generator *g, const struct overload *o, const char *part,
                           uint32_t depth)
{
    const char *slots = o->prototype->slots;
    say(g, o->type, "%s(%s(",
        *slots == 'E'   ? "($T)"
        : *slots == 'i' ? "$C"
                        : "",
        keep(g, overload_name(o)));
    for (size_t i = 1; slots[i]; i++) {
        const struct value_type type = overload_slot(o, i);
        buf_adds(&g->out, i > 1 ? "," : "");
        if (strchr("pq", slots[i]))
            buf_addf(&g->out, "&%s", part);
        else if (scalar_is_float(type.scalar))
            write_within(g, o->prototype, type, depth);
        else
            fill(g, slots[i] == 's' ? "$e" : "($e & #3) + #1", type, 1);
    }
    buf_adds(&g->out, "))");
}

static void write_arithmetic(struct generator *g, uint32_t depth)
{
    const char *op = pick_word(g, "+ - * * / ?");
    say(g, UINT_TYPE, "(%s", *op == '?' ? "$c ? " : "");
    write_inexact(g, depth);
    buf_addf(&g->out, " %s %s", *op == '?' ? ":" : op, *op == '/' ? "(fabs(" : "");
    write_inexact(g, depth);
    if (*op == '/') {
        buf_adds(&g->out, ") + ");
        write_real(g, g->math.type, 0.5);
    }
    buf_adds(&g->out, *op == '/' ? "))" : ")");
}

static void write_inexact(struct generator *g, uint32_t depth)
{
    if (depth == 0 || one_in(g, 5)) {
        write_exact(g, g->math.type);
    } else if (one_in(g, 2)) {
        write_arithmetic(g, depth - 1);
    } else {
        const struct overload o = pick_function(g, false);
        write_function(g, &o, NULL, depth - 1);
    }
}

void write_math_setup(struct generator *g)
{
    if (!has_any(g, FEATURE(MATH) | FEATURE(HALVES)))
        return;
    const uint32_t width = pick_type(g).width;
    const enum scalar scalar = has(g, FEATURE(HALVES))    ? SCALAR_HALF
                               : has(g, FEATURE(DOUBLES)) ? SCALAR_DOUBLE
                                                          : SCALAR_FLOAT;
    const struct value_type type = g->math.type = (struct value_type){ scalar, width };
    g->math.input = add_parameter(g, new_name(g), type, g->items + 7, OUTPUT_NONE);
    for (size_t i = 0; i < ARRAY_SIZE(g->math.sums); i++) {
        g->math.sums[i] = new_name(g);
        say(g, type, "$T %s = ", g->math.sums[i]);
        write_inexact(g, 1);
        buf_adds(&g->out, ";");
    }
}

static void write_split(struct generator *g, const char *sum)
{
    const struct overload o = pick_function(g, true);
    const char *part = new_name(g);
    say(g, overload_slot(&o, strlen(o.prototype->slots) - 1), "$T %s; %s += ", part, sum);
    write_function(g, &o, part, 1);
    say(g, o.type, "; %s += $C(%s);", g->math.sums[0], part);
}

void write_math(struct generator *g, struct context c)
{
    const struct value_type type = g->math.type;
    const char *sum = g->math.sums[pick(g, ARRAY_SIZE(g->math.sums))];
    const uint32_t kind = pick(g, 8);
    if (kind == 0) {
        write_split(g, sum);
        return;
    }
    const char *scope = c.company == GROUP && has(g, FEATURE(COLLECTIVES))  ? "work"
                        : c.company != ALONE && has(g, FEATURE(SUB_GROUPS)) ? "sub"
                                                                            : NULL;
    if (scope && type.width == 1 && kind < 4) {
        say(g, type, "%s += %s_group_${reduce scan_inclusive}_${add min max}(", sum, scope);
    } else if (kind < 3) {
        buf_addf(&g->out, "%s = %s * ", sum, sum);
        write_real(g, type, -0.75);
        buf_adds(&g->out, " + (");
    } else {
        say(g, type, "%s ${+= -=} (", sum);
    }
    write_inexact(g, 2);
    buf_adds(&g->out, ");");
}

void write_math_results(struct generator *g)
{
    for (size_t i = 0; g->math.input && i < ARRAY_SIZE(g->math.sums); i++)
        buf_addf(&g->out, "%s[%s] = %s;",
                 add_parameter(g, new_name(g), g->math.type, g->items, OUTPUT_COMPARED), g->item,
                 g->math.sums[i]);
}
