/* The floating formats, by their widths: 16, 32 and 64. A double holds any of their values. */
#pragma once

#include <float.h>
#include <stdint.h>
#include <string.h>

enum rounding { ROUND_NEAREST, ROUND_ZERO, ROUND_UP, ROUND_DOWN };

double format_round_slowly(uint32_t width, long double x, enum rounding rounding);
double format_decode_half(uint64_t bits);
uint64_t format_encode_half(double x);

/* To a value of the format. */
static inline double format_round(uint32_t width, double x, enum rounding rounding)
{
    const float near = (float)x;
    if (width == 64 || (width == 32 && near == x))
        return x;
    if (width != 32 || rounding == ROUND_ZERO || !(x > -FLT_MAX && x < FLT_MAX) || near == 0)
        return format_round_slowly(width, x, rounding);
    if (rounding == ROUND_NEAREST || (near > x) == (rounding == ROUND_UP))
        return near;
    uint32_t bits;
    float next;
    memcpy(&bits, &near, sizeof bits);
    bits += (rounding == ROUND_UP) == (x > 0) ? 1 : UINT32_MAX;
    memcpy(&next, &bits, sizeof next);
    return next;
}

static inline double format_decode(uint32_t width, uint64_t bits)
{
    const uint32_t low = (uint32_t)bits;
    float narrow;
    double wide;
    memcpy(&narrow, &low, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return width == 32 ? narrow : width == 64 ? wide : format_decode_half(bits);
}

/* Rounds to nearest. */
static inline uint64_t format_encode(uint32_t width, double x)
{
    const float narrow = (float)x;
    uint32_t low;
    uint64_t bits;
    memcpy(&low, &narrow, sizeof low);
    memcpy(&bits, &x, sizeof bits);
    return width == 32 ? low : width == 64 ? bits : format_encode_half(x);
}

/* Of the significand, with the hidden one. */
static inline int32_t format_digits(uint32_t width)
{
    return width == 32 ? FLT_MANT_DIG : width == 64 ? DBL_MANT_DIG : 11;
}

/* The least normal value. */
static inline double format_min(uint32_t width)
{
    return width == 32 ? FLT_MIN : width == 64 ? DBL_MIN : 0x1p-14;
}

static inline double format_max(uint32_t width)
{
    return width == 32 ? FLT_MAX : width == 64 ? DBL_MAX : 65504;
}

/* The bits of the positive one, which are those of the exponent. */
static inline uint64_t format_infinity(uint32_t width)
{
    return (UINT64_MAX >> (65 - width)) >> (format_digits(width) - 1) << (format_digits(width) - 1);
}

/* The spacing of the format's values at `x`; at a power of two, the wider one. */
long double format_ulp(uint32_t width, long double x);
