#include "check/builtins/relaxed.h"

#define ULP ((double)FLT_EPSILON) /* at most, as a part of the result */
#define LOG_ERROR 0x1p-21
#define WAVE_ERROR 0x1p-11
#define EXP_DOMAIN 88
#define DIVIDE_DOMAIN 0x1p62

double relaxed_4096(const struct real *x, double size)
{
    (void)x;
    return 4096 * ULP * size;
}

double relaxed_8192(const struct real *x, double size)
{
    return 2 * relaxed_4096(x, size);
}

double relaxed_log(const struct real *x, double size)
{
    (void)size;
    return x->hi >= 0.5 && x->lo <= 2 ? LOG_ERROR : 0;
}

/* The logarithm of something that is itself a few ulps off. */
double relaxed_log1p(const struct real *x, double size)
{
    return relaxed_8192(x, size) + LOG_ERROR + 8 * ULP;
}

/* x * x - 1 cancels near 1. */
double relaxed_acosh(const struct real *x, double size)
{
    if (x->hi > DIVIDE_DOMAIN)
        return INFINITY;
    return relaxed_log1p(x, size) + 2 * ULP / sqrt(MAX(x->lo * x->lo - 1, ULP));
}

/* x + sqrt(x * x + 1) cancels below 0. */
double relaxed_asinh(const struct real *x, double size)
{
    const double lost = x->lo < 0 ? 12 * ULP * (x->lo * x->lo + 1) : 0;
    return lost > 0.25 || x->hi > DIVIDE_DOMAIN ? INFINITY : relaxed_log1p(x, size) + 2 * lost;
}

double relaxed_atanh(const struct real *x, double size)
{
    return most_size(x) < 1 ? relaxed_log1p(x, size) : INFINITY;
}

static bool is_divisible(const struct real *x)
{
    return least_size(x) >= 1 / DIVIDE_DOMAIN && most_size(x) <= DIVIDE_DOMAIN;
}

double relaxed_divide(const struct real *x, double size)
{
    (void)size;
    return is_divisible(&x[0]) && is_divisible(&x[1]) ? 0 : INFINITY;
}

double relaxed_atan2(const struct real *x, double size)
{
    return relaxed_divide(x, size) + relaxed_8192(x, size);
}

double relaxed_sin(const struct real *x, double size)
{
    (void)size;
    return most_size(x) <= M_PI ? WAVE_ERROR : INFINITY;
}

double relaxed_sinpi(const struct real *x, double size)
{
    (void)size;
    return most_size(x) <= 1 ? WAVE_ERROR : INFINITY;
}

/* A sine by a cosine, of an angle that may have been rounded. */
static double quotient_error(const struct real *x, double size)
{
    const double error = WAVE_ERROR + 8 * ULP, cosine = 1 / hypot(1, size);
    return cosine > 2 * error ? relaxed_8192(x, size) + error * (1 + size) / (cosine - error)
                              : INFINITY;
}

double relaxed_tan(const struct real *x, double size)
{
    return most_size(x) <= M_PI ? quotient_error(x, size) : INFINITY;
}

/* 1 * M_PI_F is past pi. */
double relaxed_tanpi(const struct real *x, double size)
{
    return most_size(x) < 1 ? quotient_error(x, size) : INFINITY;
}

double relaxed_exp(const struct real *x, double size)
{
    return (4 + floor(2 * most_size(x))) * ULP * MAX(size, FLT_MIN);
}

/* Sums of exponentials, which may cancel. */
double relaxed_from_exp(const struct real *x, double size)
{
    if (most_size(x) > EXP_DOMAIN)
        return INFINITY;
    return relaxed_8192(x, size) + 3 * relaxed_exp(x, size + 1);
}

/* exp2(y * log2(x)), where y multiplies the logarithm's absolute error. */
/* It may be derived from a logarithm, which at zero is no finite number. */
double relaxed_cbrt(const struct real *x, double size)
{
    return may_be_zero(x) ? INFINITY : relaxed_8192(x, size) + LOG_ERROR * size;
}

double relaxed_pow(const struct real *x, double size)
{
    const double slip = most_size(&x[1]) * LOG_ERROR;
    if (slip > 0.25 || (may_be_zero(&x[0]) && x[1].lo <= 0))
        return INFINITY;
    return relaxed_8192(x, size) + slip * size;
}
