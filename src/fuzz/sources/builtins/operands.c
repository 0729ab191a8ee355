/*
 * From buffers a builtin gets every edge, or every pair of the core ones, and then random values.
 * Whatever lies outside its domain is then moved inside, so that the kernel is valid.
 */
#include "fuzz/sources/builtins/operands.h"

#include <math.h>

#include "fuzz/sources/builtins/edges.h"

/* A prime. Stepping by it puts edges and ordinary values side by side in a vector. */
#define SCATTER 389

static size_t count_operands(const struct prototype *p)
{
    return strcspn(p->slots + 1, "pq");
}

static void fill_slot(const struct trial *t, size_t slot, struct random *r, struct data *d)
{
    const struct prototype *p = t->overload.prototype;
    const enum scalar s = d->type.scalar;
    const size_t count = data_components(d), arity = count_operands(p);
    const size_t planned = t->supply != SUPPLY_INPUTS ? 0
                           : arity == 1               ? edges_count(s)
                                                      : (size_t)CORE_EDGES * CORE_EDGES;
    for (size_t i = 0; i < count; i++) {
        uint8_t *bytes = d->bytes + data_offset(d, i);
        const uint32_t n = (uint32_t)(i * SCATTER % count);
        if (n < planned && slot <= 2 && d->type.width == t->overload.type.width)
            edges_get(s, arity == 1 ? n : slot == 1 ? n % CORE_EDGES : n / CORE_EDGES, bytes);
        else if (n < planned || (t->supply != SUPPLY_INPUTS && random_below(r, 3) > 0))
            edges_get(s, random_below(r, CORE_EDGES), bytes);
        else
            edges_draw(r, s, p, bytes);
    }
}

/* Operands that a domain ties together are literals together. */
static uint32_t pick_literals(const struct trial *t, struct random *r)
{
    const struct prototype *p = t->overload.prototype;
    const uint32_t arity = (uint32_t)count_operands(p);
    if (t->supply != SUPPLY_MIXED)
        return t->supply == SUPPLY_CONSTANTS ? ((1U << arity) - 1) << 1 : 0;
    const uint32_t tied = p->domain == DOMAIN_EDGES ? 3U << 1
                          : p->domain == DOMAIN_BOUNDS || p->domain == DOMAIN_FIELD
                              ? 3U << (arity - 1)
                              : 0;
    const uint32_t some = (1 + random_below(r, (1U << arity) - 2)) << 1;
    return p->domain == DOMAIN_DIVISOR ? 1U << 2 : some & tied ? some | tied : some;
}

/* Half of the vectors that are literals beside inputs have one value in all lanes. */
static void repeat_literal(const struct operands *o, size_t slot, uint32_t call, bool spreads)
{
    const struct data *d = &o->values[slot];
    const size_t size = value_type_size(d->type), lane = scalar_size(d->type.scalar);
    uint8_t *first = d->bytes + call * size;
    for (uint32_t i = 1; spreads && i < d->type.width; i++)
        memcpy(first + i * lane, first, lane);
    for (uint32_t item = 1; item < o->items; item++)
        memcpy(first + (size_t)item * o->calls * size, first, size);
}

static bool is_less(enum scalar s, const uint8_t *a, const uint8_t *b)
{
    return scalar_is_float(s)    ? scalar_real(s, a) < scalar_real(s, b)
           : scalar_is_signed(s) ? scalar_integer(s, a) < scalar_integer(s, b)
                                 : scalar_bits(s, a) < scalar_bits(s, b);
}

static void put_in_order(enum scalar s, uint8_t *low, uint8_t *high)
{
    if (!is_less(s, high, low))
        return;
    const uint64_t bits = scalar_bits(s, low);
    scalar_set_bits(s, scalar_bits(s, high), low);
    scalar_set_bits(s, bits, high);
}

static bool fits_integer(double x, enum scalar target)
{
    const bool is_signed = scalar_is_signed(target);
    const double end = ldexp(1, 8 * (int)scalar_size(target) - is_signed);
    return x >= (is_signed ? -end : 0) && ceil(x) < end;
}

/* The domains that restrict each real by itself. */
static bool admits_real(const struct overload *o, size_t slot, double x)
{
    switch (o->prototype->domain) {
    case DOMAIN_FINITE:
    case DOMAIN_EDGES:
        return isfinite(x);
    case DOMAIN_BOUNDS:
        return slot == 1 || !isnan(x);
    case DOMAIN_WEIGHT:
        return slot == 3 ? x >= 0 && x <= 1 : isfinite(x);
    case DOMAIN_SHORT:
        return fabs(x) <= 0x1p16;
    case DOMAIN_POSITIVE:
        return slot > 1 || x >= 0;
    case DOMAIN_TARGET:
        return scalar_is_float(o->target) || fits_integer(x, o->target);
    default:
        return true;
    }
}

static void mend_each(const struct overload *o, size_t slot, struct data *d)
{
    const enum scalar s = d->type.scalar;
    for (size_t i = 0; i < data_components(d); i++) {
        uint8_t *bytes = d->bytes + data_offset(d, i);
        const uint64_t bits = scalar_bits(s, bytes), sign = scalar_is_signed(s) ? 1U << 23 : 0;
        const double x = scalar_real(s, bytes);
        if (o->prototype->domain == DOMAIN_24_BITS && slot < 3)
            scalar_set_bits(s, ((bits & 0xffffff) ^ sign) - sign, bytes);
        else if (scalar_is_float(s) && !admits_real(o, slot, x))
            scalar_set_real(s, isfinite(x) ? fmod(fabs(x), 1) : 0.75, bytes);
    }
}

static void mend_pair(const struct overload *o, enum scalar s, uint8_t *a, uint8_t *b)
{
    const uint64_t bits = 8 * scalar_size(o->type.scalar), top = UINT64_C(1) << (bits - 1);
    if (o->prototype->domain == DOMAIN_FIELD) {
        const uint64_t offset = scalar_bits(s, a) % (bits + 1);
        scalar_set_bits(s, offset, a);
        scalar_set_bits(s, scalar_bits(s, b) % (bits - offset + 1), b);
    } else if (o->prototype->domain == DOMAIN_DIVISOR) {
        if (scalar_bits(s, b) == 0)
            scalar_set_bits(s, 10, b);
        if (scalar_integer(s, b) == -1 && scalar_bits(s, a) == top)
            scalar_set_bits(s, top + 1, a);
    } else {
        put_in_order(s, a, b);
        if (o->prototype->domain == DOMAIN_EDGES && !is_less(s, a, b)) {
            scalar_set_real(s, -1, a);
            scalar_set_real(s, 3, b);
        }
    }
}

static void mend(const struct overload *o, struct operands *operands)
{
    const enum domain domain = o->prototype->domain;
    const size_t arity = count_operands(o->prototype);
    for (size_t slot = 1; slot <= arity; slot++)
        mend_each(o, slot, &operands->values[slot]);
    const size_t first = domain == DOMAIN_EDGES || domain == DOMAIN_DIVISOR  ? 1
                         : domain == DOMAIN_BOUNDS || domain == DOMAIN_FIELD ? arity - 1
                                                                             : 0;
    for (size_t i = 0; first && i < data_components(&operands->values[first]); i++)
        mend_pair(o, operands->values[first].type.scalar, operands_at(operands, first, i),
                  operands_at(operands, first + 1, i));
}

void operands_make(const struct trial *t, uint64_t seed, struct operands *ret)
{
    const struct overload *overload = &t->overload;
    const uint64_t row = (uint64_t)(overload->prototype - prototypes);
    struct random r = { random_mix(seed) ^ row << 32 ^ overload->type.scalar << 24 ^
                        overload->target << 16 ^ overload->type.width << 8 ^ t->supply };
    struct operands o = { .items = trial_items(t), .calls = trial_calls(t) };
    o.literals = xcalloc(o.calls, sizeof *o.literals);
    for (uint32_t call = 0; call < o.calls; call++)
        o.literals[call] = pick_literals(t, &r);
    for (size_t slot = 1; slot <= count_operands(overload->prototype); slot++) {
        struct data *d = &o.values[slot];
        *d = (struct data){ overload_slot(overload, slot), (size_t)o.items * o.calls, NULL };
        d->bytes = xcalloc(data_size(d), 1);
        fill_slot(t, slot, &r, d);
        for (uint32_t call = 0; call < o.calls; call++)
            if (o.literals[call] >> slot & 1)
                repeat_literal(&o, slot, call, t->supply == SUPPLY_MIXED && call % 2);
    }
    mend(overload, &o);
    *ret = o;
}

struct operands operands_select(const struct operands *o, size_t element)
{
    struct operands one = { .items = 1, .calls = 1 };
    one.literals = xmemdup(&o->literals[element % o->calls], sizeof *one.literals);
    for (size_t slot = 1; slot < MAX_SLOTS && o->values[slot].bytes; slot++) {
        const struct data *d = &o->values[slot];
        const size_t size = value_type_size(d->type);
        one.values[slot] = (struct data){ d->type, 1, xmemdup(d->bytes + element * size, size) };
    }
    return one;
}

void operands_clear(struct operands *o)
{
    for (size_t slot = 0; slot < MAX_SLOTS; slot++)
        free(o->values[slot].bytes);
    free(o->literals);
    *o = (struct operands){ 0 };
}
