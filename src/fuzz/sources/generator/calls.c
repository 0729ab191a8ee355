/* Calls of builtins whose results are exact, with arguments that are forced into their domain. */
#include "fuzz/sources/generator/generator.h"

enum { TRIES = 600 };

static bool may_use(const struct generator *g, enum scalar scalar)
{
    if (scalar_is_float(scalar))
        return scalar == SCALAR_FLOAT
                   ? has_exact_reals(g) && has_any(g, FEATURE(FLOATS) | FEATURE(ROUNDING))
                   : scalar == SCALAR_DOUBLE && has(g, FEATURE(DOUBLES));
    return scalar_size(scalar) == sizeof(int32_t) ||
           has(g, scalar_size(scalar) > sizeof(int32_t) ? FEATURE(LONG) : FEATURE(NARROW));
}

/* A kernel leaves out half of the builtins, and uses the rest all the more. */
static bool is_chosen(const struct generator *g, const struct prototype *p, struct value_type type)
{
    const bool is_common = p->features & (FEATURE(BUILTINS) | FEATURE(SWIZZLES)) || !p->features;
    const bool gives_reals = p->scalars >> SCALAR_FLOAT & 1 && !p->targets && *p->slots != 'c';
    return p->use & USE_EXACT && has(g, p->features) &&
           (gives_reals || p->targets || !scalar_is_float(type.scalar)) &&
           (!is_common || g->operations >> (size_t)(p - prototypes) % 64 & 1);
}

/* One whose result is of that type; or, for an integer scalar, can be cast to it. */
static bool pick_overload(struct generator *g, struct value_type type, struct overload *ret)
{
    const struct prototype *p = &prototypes[pick(g, (uint32_t)n_prototypes)];
    if (!is_chosen(g, p, type))
        return false;
    const bool casts = strchr("IX", *p->slots) && type.width == 1 && !scalar_is_float(type.scalar);
    const uint32_t width = !casts ? type.width : p->widths == 1U << 1 ? 1 : 4;
    if (width != type.width && !has_any(g, FEATURE(VECTORS) | FEATURE(DOT_PRODUCTS)))
        return false;
    const uint32_t count = SCALAR_DOUBLE + 1;
    const uint32_t first = p->targets && one_in(g, 2) ? SCALAR_FLOAT : pick(g, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct overload o = { p, { (first + i) % count, width }, type.scalar };
        const bool is_usable = same_type(o.type, type) || may_use(g, o.type.scalar) ||
                               p->features == FEATURE(DOT_PRODUCTS);
        if (is_usable && overload_exists(&o) && (casts || same_type(overload_slot(&o, 0), type))) {
            *ret = o;
            return true;
        }
    }
    return false;
}

static const char *argument_text(const struct overload *o, size_t slot)
{
    const enum scalar scalar = o->type.scalar;
    switch (o->prototype->domain) {
    case DOMAIN_BOUNDS:
        return slot == 1 ? "$e" : slot == 2 ? "min($e, #2)" : "max($e, $d)";
    case DOMAIN_24_BITS:
        /* A signed product and sum stay within an int. */
        return !scalar_is_signed(scalar) ? (slot < 3 ? "$e >> 8" : "$e")
                                         : (slot == 1 ? "$e >> 12" : "$e >> 21");
    case DOMAIN_TARGET:
        if (!scalar_is_float(scalar) || scalar_is_float(o->target))
            return "$e";
        return scalar_is_signed(o->target) ? "fmod($e, #127)" : "fmod(fabs($e), #255)";
    default:
        return "$e";
    }
}

void write_builtin(struct generator *g, struct value_type type, uint32_t depth)
{
    struct overload o;
    bool found = false;
    for (uint32_t n = TRIES; n > 0 && !found; n--)
        found = pick_overload(g, type, &o);
    if (!found) {
        write_leaf(g, type, depth);
        return;
    }
    g->used |= o.prototype->features;
    if (!same_type(overload_slot(&o, 0), type))
        buf_addf(&g->out, "(%s)", type_name(g, type));
    buf_addf(&g->out, " %s(", keep(g, overload_name(&o)));
    for (size_t i = 1; o.prototype->slots[i]; i++) {
        buf_adds(&g->out, i > 1 ? "," : "");
        if (o.prototype->domain == DOMAIN_FIELD && o.prototype->slots[i] == 'X') {
            write_expression(g, UINT_TYPE, depth, false);
            buf_addf(&g->out, " %% %zuU", 4 * scalar_size(o.type.scalar) + 1);
        } else {
            fill(g, argument_text(&o, i), overload_slot(&o, i), depth);
        }
    }
    buf_adds(&g->out, ")");
}
