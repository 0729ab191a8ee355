#include "fuzz/sources/builtins/edges.h"

#include <math.h>

enum { NEIGHBOURS = 3 }; /* a value, and those just below and above it */

/*
 * Where algorithms change over, results overflow or vanish, and conversions meet a tie or the end
 * of their target. Each is also taken with its neighbours, and with both signs.
 */
static const double landmarks[] = {
    0x1p-149,
    0x1p-126,
    0x1p-64,
    0x1p-25,
    0x1p-24,
    0x1.8p-24,
    0x1p-14,
    0x1p-12,
    0.25,
    0.5,
    M_LN2,
    M_PI_4,
    1,
    0x1.002p0,
    0x1.006p0,
    0x1.000001p0,
    M_SQRT2,
    1.5,
    M_PI_2,
    2,
    2.5,
    M_E,
    3,
    M_PI,
    3.5,
    3 * M_PI_2,
    2 * M_PI,
    10,
    11.09,
    35.04,
    38.53,
    88.72,
    89.41,
    103.97,
    127,
    127.5,
    128,
    149,
    171.62,
    255,
    255.5,
    256,
    308.25,
    709.78,
    710.47,
    745.13,
    1024,
    1074,
    2049,
    32767,
    32767.5,
    32768,
    65504,
    65520,
    65535,
    65535.5,
    65536,
    0x1p23,
    0x1p23 - 0.5,
    0x1p24,
    0x1p31 - 1,
    0x1p31 - 0.5,
    0x1p31,
    0x1p32 - 1,
    0x1p32,
    0x1p52,
    0x1p52 - 0.5,
    0x1p53,
    0x1p63,
    0x1p64,
    1e22,
    0x1p127,
    0x1.ffffffp127,
    0x1p128,
    0x1p512,
    0x1p-512,
    0x1p1023,
};

static uint32_t bits_of(enum scalar s)
{
    return 8 * (uint32_t)scalar_size(s);
}

uint32_t edges_count(enum scalar s)
{
    /* Of integers: each power of two, and it with a second bit that makes a tie of some float. */
    return CORE_EDGES +
           2 * NEIGHBOURS * (scalar_is_float(s) ? ARRAY_SIZE(landmarks) : 2 * bits_of(s));
}

static uint64_t real_bits(enum scalar s, double value)
{
    uint8_t bytes[sizeof(double)];
    scalar_set_real(s, value, bytes);
    return scalar_bits(s, bytes);
}

static uint64_t core_real(enum scalar s, uint32_t i)
{
    const uint64_t infinity = real_bits(s, INFINITY), least_normal = infinity & -infinity;
    const uint64_t sizes[] = { 0,
                               1,
                               least_normal - 1,
                               least_normal,
                               real_bits(s, 0.5),
                               real_bits(s, 1) - 1,
                               real_bits(s, 1),
                               real_bits(s, 2),
                               real_bits(s, 2.5),
                               real_bits(s, 3),
                               infinity - 1,
                               infinity };
    if (i / 2 >= ARRAY_SIZE(sizes))
        return real_bits(s, i % 2 ? NAN : 100);
    return sizes[i / 2] | (uint64_t)(i % 2) << (bits_of(s) - 1);
}

static uint64_t core_integer(enum scalar s, uint32_t i)
{
    const uint64_t bits = bits_of(s), top = UINT64_C(1) << (bits - 1);
    const uint64_t root = UINT64_C(1) << bits / 2;
    const uint64_t sizes[] = { 1,        2,    3,       7,       bits - 1,       bits,
                               root - 1, root, top / 2, top - 1, UINT64_MAX / 3, top - 2 };
    if (i / 2 >= ARRAY_SIZE(sizes))
        return i % 2 ? top : 0;
    return i % 2 ? 0 - sizes[i / 2] : sizes[i / 2];
}

static uint64_t landmark_integer(uint32_t i)
{
    const uint32_t power = i / 2, tie = power >= 53 && power % 2 ? 53 : power >= 24 ? 24 : 11;
    return UINT64_C(1) << power | (i % 2 ? UINT64_C(1) << power >> tie : 0);
}

/* A case cannot spell one NaN apart from another. */
static void set_value(enum scalar s, uint64_t bits, uint8_t *ret_bytes)
{
    scalar_set_bits(s, bits, ret_bytes);
    if (scalar_is_float(s) && isnan(scalar_real(s, ret_bytes)))
        scalar_set_real(s, NAN, ret_bytes);
}

void edges_get(enum scalar s, uint32_t i, uint8_t *ret_bytes)
{
    if (i < CORE_EDGES) {
        set_value(s, scalar_is_float(s) ? core_real(s, i) : core_integer(s, i), ret_bytes);
        return;
    }
    i -= CORE_EDGES;
    const uint32_t landmark = i / 2 / NEIGHBOURS;
    const uint64_t step = (uint64_t)(i / 2 % NEIGHBOURS) - 1;
    if (scalar_is_float(s))
        set_value(s, real_bits(s, i % 2 ? -landmarks[landmark] : landmarks[landmark]) + step,
                  ret_bytes);
    else
        set_value(s, (landmark_integer(landmark) + step) * (i % 2 ? UINT64_MAX : 1), ret_bytes);
}

/* Its steps are exact in a double, so no compiler's contraction changes it. */
static double draw_between(struct random *r, double least, double most)
{
    return least + (most - least) * ldexp((double)(random_next(r) >> 24), -40);
}

void edges_draw(struct random *r, enum scalar s, const struct prototype *p, uint8_t *ret_bytes)
{
    const uint32_t kind = random_below(r, 5);
    if (kind == 0) {
        edges_get(s, random_below(r, edges_count(s)), ret_bytes);
    } else if (kind == 1) {
        set_value(s, random_next(r), ret_bytes);
    } else if (!scalar_is_float(s)) {
        const uint32_t kept = 1 + random_below(r, kind == 2 ? bits_of(s) : 8);
        set_value(s, (random_next(r) >> (64 - kept)) - (UINT64_C(1) << (kept - 1)), ret_bytes);
    } else if (kind == 2) {
        const int exponent = (int)random_below(r, 40) - 20;
        scalar_set_real(s, ldexp(draw_between(r, -1, 1), exponent), ret_bytes);
    } else {
        const bool is_tame = kind == 3 && p->least < p->most;
        scalar_set_real(s, draw_between(r, is_tame ? p->least : -16, is_tame ? p->most : 16),
                        ret_bytes);
    }
}
