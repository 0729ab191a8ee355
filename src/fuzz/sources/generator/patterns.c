/* Statements after the patterns of kernels that drivers have got wrong in applications. */
#include "fuzz/sources/generator/generator.h"

enum { N_LIMBS = 4 };

/* Constants go to a buffer, and from there into a private array. */
void write_stored_constants(struct generator *g, struct context c)
{
    (void)c;
    if (!g->limbs)
        g->limbs =
            add_parameter(g, new_name(g), UINT_TYPE, (size_t)g->items * N_LIMBS, OUTPUT_COMPARED);
    const char *array = new_name(g), *i = new_name(g);
    for (uint32_t k = 0; k < N_LIMBS; k++)
        say(g, UINT_TYPE, "%s[%s * %u + %u] = $k;", g->limbs, g->item, N_LIMBS, k);
    buf_addf(&g->out, "uint %s[%u]; for (int %s = 0; %s < %u; %s++) %s[%s] = %s[%s * %u + %s];",
             array, N_LIMBS, i, i, N_LIMBS, i, array, i, g->limbs, g->item, N_LIMBS, i);
    add_variable(g, array, array_shape(g, number_shape(g, UINT_TYPE), N_LIMBS), ACCESS_POINT);
}

void write_unrolled_sum(struct generator *g, struct context c)
{
    (void)c;
    const bool widens = has(g, FEATURE(WIDENING));
    const struct value_type type = { widens ? SCALAR_ULONG : SCALAR_UINT, 1 };
    const char *name = new_name(g);
    say(g, type, "$T %s = $e", name);
    for (uint32_t n = 6 + pick(g, 12); n > 0; n--) {
        buf_addf(&g->out, " + %s%s[%s + %u] * ", widens ? "(ulong)" : "", g->input, g->item,
                 pick(g, INPUT_LENGTH - g->items + 1));
        write_leaf(g, UINT_TYPE, 0);
    }
    buf_adds(&g->out, ";");
    add_variable(g, name, number_shape(g, type), ACCESS_POINT);
}

/* Only the first item may store, so there is no race even when it does. */
void write_guarded_store(struct generator *g, struct context c)
{
    (void)c;
    if (!g->flags)
        g->flags = add_parameter(g, new_name(g), UINT_TYPE, 1, OUTPUT_COMPARED);
    say(g, UINT_TYPE, "if (%s < 1 && $x %% 64U == 5U) %s[0] = $E;", g->item, g->flags);
}

/* Only one item prints, so lines cannot interleave. */
void write_printf(struct generator *g, struct context c)
{
    (void)c;
    const struct value_type type = pick_integer_type(g);
    const size_t size = scalar_size(type.scalar);
    const char *word_length = type.width > 1 ? "hl" : "";
    const char *length = size == 1 ? "hh" : size == 2 ? "h" : size == 4 ? word_length : "l";
    const char *lanes = type.width > 1 ? keep(g, xasprintf("v%u", type.width)) : "";
    const char *conversion = pick_word(g, scalar_is_signed(type.scalar) ? "d i" : "u x X o");
    const char *label = new_name(g);
    say(g, type, "if (%s == %u) printf(\"%s %%%s%s%s\\n\", $e);", g->item, g->printer, label, lanes,
        length, conversion);
    g->launch->printed = OUTPUT_COMPARED;
    g->used |= FEATURE(PRINTF);
}
