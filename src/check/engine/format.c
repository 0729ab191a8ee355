#include "check/engine/format.h"

#include <math.h>
#include <stdbool.h>

#include "lang/value.h"

long double format_ulp(uint32_t width, long double x)
{
    const long double size = fabsl(x);
    const double within = size > format_max(width)   ? format_max(width)
                          : size > format_min(width) ? (double)size
                                                     : format_min(width);
    const double power = format_decode(64, format_encode(64, within) & format_infinity(64));
    return (long double)power / (long double)(UINT64_C(1) << (format_digits(width) - 1));
}

static double nearest(uint32_t width, long double x)
{
    if (width != 16)
        return width == 32 ? (float)x : (double)x;
    const long double ulp = format_ulp(16, x), rounded = rintl(x / ulp) * ulp;
    return fabsl(rounded) > format_max(16) ? copysign(INFINITY, (double)x) : (double)rounded;
}

double format_round_slowly(uint32_t width, long double x, enum rounding rounding)
{
    const double near = nearest(width, x);
    if (rounding == ROUND_NEAREST || near == x || isnan(near))
        return near;
    const bool outwards = rounding != ROUND_ZERO && (rounding == ROUND_UP) == (x > 0);
    if ((fabs(near) > fabsl(x)) == outwards)
        return near;
    const uint64_t bits = format_encode(width, near);
    return format_decode(width, outwards ? bits + 1 : bits - 1);
}

double format_decode_half(uint64_t bits)
{
    return scalar_real(SCALAR_HALF, (const uint8_t *)&bits);
}

uint64_t format_encode_half(double x)
{
    uint64_t bits = 0;
    scalar_set_real(SCALAR_HALF, x, (uint8_t *)&bits);
    return bits;
}
