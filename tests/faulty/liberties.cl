/*
 * What the perverse mode calls in place of operators and builtins. Each works out the true result
 * in double, and then goes as far from it as OpenCL C's chapter on numerical compliance allows.
 * Every figure is from there, and none may be taken from the checker, which this is to test.
 * `s` stands for the place of the call.
 */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

#define P_DICE(s, x) ((((s) ^ as_uint(x)) * 2654435761u) >> 16)
#define P_CALL(name, ...) perverse_##name(s = s * 69069u + 1, __VA_ARGS__)
#define P_IN(x) x = perverse_in(s = s * 69069u + 1, x)
#define P_FLOAT(name, ...) static float perverse_##name(uint s, __VA_ARGS__)
/* Stands for a result on which there is no bound. */
#define P_ANY(truth) ((float)((truth) * 1.5 + 0.25))

/* Any operand or result may be taken for another, if it is not a normal number. */
static float perverse_in(uint s, float x)
{
    const uint size = as_uint(x) & 0x7fffffff;
    if (size - 0x800000 < 0x7f000000)
        return x;
    const uint dice = P_DICE(s, x), sign = dice >> 2 << 31;
    if (size >= 0x7f800000)
        return PERVERSE_FINITE && dice & 1 ? 42.0f : x;
    return (size ? dice & 3 : PERVERSE_NO_SIGN) ? as_float(sign) : x;
}

static float perverse_out(uint s, double truth, float x)
{
    if (x != x)
        x = as_float(0x7fc00000 | s);
    else if (truth != 0 && fabs(truth) < FLT_MIN && P_DICE(s, x) & 8)
        x = as_float(s << 31);
    return perverse_in(s, x);
}

/* The float that is furthest from the truth, on one side, within the larger of the two errors. */
static float perverse_far(uint s, double truth, double ulps, double absolute)
{
    const float nearest = truth;
    if (!isfinite(nearest) || (truth == 0 && absolute == 0))
        return perverse_out(s, truth, nearest);
    /* At a power of two an ulp is the smaller of the two steps. */
    const double size = fmax(fabs(truth) * (1 - 0x1p-50), 0x1p-126);
    const double ulp = as_double(as_ulong(size) >> 52 << 52) * 0x1p-23;
    const double error = fmax(ulps * ulp, absolute) * (1 - 0x1p-20);
    float x = P_DICE(s, nearest) & 16 ? truth + error : truth - error;
    if (fabs(x - truth) > error)
        x = as_float(as_int(x) + ((x > truth) == (x > 0) ? -1 : 1));
    return perverse_out(s, truth, fabs(x - truth) <= error ? x : nearest);
}

/* C99's annex F fixes many results for such operands, and only unsafe math may ignore that. */
#define P_EDGE(x) (!PERVERSE_UNSAFE && (x == 0 || fabs(x) == 1 || isinf(x)))

#define P_ONE(name, truth, ulps)                                \
    P_FLOAT(name, float a)                                      \
    {                                                           \
        const double x = P_IN(a);                               \
        return perverse_far(s, truth, P_EDGE(x) ? 0 : ulps, 0); \
    }
#define P_TWO(name, truth, ulps)                                             \
    P_FLOAT(name, float a, float b)                                          \
    {                                                                        \
        const double x = P_IN(a), y = P_IN(b);                               \
        return perverse_far(s, truth, P_EDGE(x) || P_EDGE(y) ? 0 : ulps, 0); \
    }
#define P_WHOLE(name, result) \
    static int perverse_##name(uint s, float a) { P_IN(a); return result; }

P_FLOAT(add, float a, float b) { P_IN(a); P_IN(b); return perverse_out(s, (double)a + b, a + b); }
P_FLOAT(multiply, float a, float b) { P_IN(a); P_IN(b); return perverse_out(s, (double)a * b, a * b); }

/* The sum is rounded to odd, so that rounding it again does no harm. */
P_FLOAT(fma, float a, float b, float c)
{
    P_IN(a); P_IN(b); P_IN(c);
    const double product = (double)a * b;
    double sum = product + c;
    const double part = sum - product, lost = (product - (sum - part)) + (c - part);
    if (isfinite(sum) && lost != 0 && !(as_long(sum) & 1))
        sum = as_double(as_long(sum) + ((lost > 0) == (sum > 0) ? 1 : -1));
    return perverse_out(s, sum, sum);
}

P_FLOAT(mad, float a, float b, float c)
{
    if (P_DICE(s, a) & 3)
        return P_CALL(fma, a, b, c);
    a = P_CALL(multiply, a, b);
    return P_CALL(add, a, c);
}

/* (a + b) * c */
P_FLOAT(spread, float a, float b, float c)
{
    b = P_CALL(multiply, b, c);
    return P_CALL(mad, a, c, b);
}

P_FLOAT(divide, float a, float b)
{
    const double x = P_IN(a), y = P_IN(b), limit = x == 1 ? 0x1p126 : 0x1p62;
    if (PERVERSE_UNSAFE && (fmax(fabs(x), fabs(y)) > limit || fabs(y) * limit < 1 ||
                            (x != 0 && fabs(x) * limit < 1)))
        return x / y * 1.5;
    return PERVERSE_EXACT_DIVIDE && !PERVERSE_UNSAFE ? perverse_out(s, x / y, a / b)
                                                     : perverse_far(s, x / y, 2.5, 0);
}

P_ONE(sqrt, sqrt(x), PERVERSE_EXACT_DIVIDE ? 0 : 3)
P_ONE(rsqrt, 1 / sqrt(x), 2)
P_ONE(erf, erf(x), 16)
P_ONE(erfc, erfc(x), 16)
P_ONE(degrees, x * (180 / M_PI), 2)
P_ONE(radians, x * (M_PI / 180), 2)
P_ONE(fabs, fabs(x), 0)
P_ONE(floor, floor(x), 0)
P_ONE(ceil, ceil(x), 0)
P_ONE(trunc, trunc(x), 0)
P_ONE(rint, rint(x), 0)
P_ONE(round, round(x), 0)
P_ONE(sign, x != x ? 0 : x == 0 ? x : copysign(1.0, x), 0)
P_TWO(hypot, hypot(x, y), 4)
P_TWO(fmod, fmod(x, y), 0)
P_TWO(copysign, copysign(x, y), 0)
P_TWO(fdim, fdim(x, y), 0)
P_TWO(step, y < x ? 0 : 1, 0)
P_TWO(fmin, x != x || y < x ? y : x, 0)
P_TWO(fmax, x != x || x < y ? y : x, 0)
P_ONE(half_exp, exp(x), 8192)
P_ONE(half_log, log(x), 8192)
P_ONE(half_sqrt, sqrt(x), 8192)
P_ONE(half_rsqrt, 1 / sqrt(x), 8192)
P_ONE(half_recip, 1 / x, 8192)
P_TWO(half_divide, x / y, 8192)
P_ONE(native_sin, P_ANY(x), 0)
P_ONE(native_sqrt, P_ANY(x), 0)
P_WHOLE(convert_int_sat, a != a ? 0 : clamp(trunc((double)a), -0x1p31, 0x1p31 - 1))
P_WHOLE(convert_int_sat_rte, a != a ? 0 : clamp(rint((double)a), -0x1p31, 0x1p31 - 1))
P_WHOLE(convert_int_sat_rtp, a != a ? 0 : clamp(ceil((double)a), -0x1p31, 0x1p31 - 1))
P_WHOLE(isnan, a != a)
P_WHOLE(isfinite, isfinite(a))

P_FLOAT(mix, float a, float b, float t) { return perverse_far(s, a + ((double)b - a) * t, 0, 1e-3); }

P_FLOAT(smoothstep, float low, float high, float a)
{
    const double t = clamp(((double)a - low) / ((double)high - low), 0.0, 1.0);
    return perverse_far(s, t * t * (3 - 2 * t), 0, t > 0 && t < 1 ? 1e-5 : 0);
}

#define P_DOT(a, b) (a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w)

P_FLOAT(dot, float4 a, float4 b)
{
    const double4 x = convert_double4(a), y = convert_double4(b), m = fmax(fabs(x), fabs(y));
    const double most = fmax(fmax(m.x, m.y), fmax(m.z, m.w));
    return perverse_far(s, P_DOT(x, y), 0, most * most * 7 * FLT_EPSILON);
}

P_FLOAT(length, float4 a)
{
    const double4 x = convert_double4(a);
    return perverse_far(s, sqrt(P_DOT(x, x)), 4.75, 0);
}

P_FLOAT(distance, float4 a, float4 b)
{
    const double4 x = convert_double4(a) - convert_double4(b);
    return perverse_far(s, sqrt(P_DOT(x, x)), 10.5, 0);
}

#if !PERVERSE_UNSAFE

P_ONE(sin, sin(x), 4)
P_ONE(cos, cos(x), 4)
P_ONE(tan, tan(x), 5)
P_ONE(asin, asin(x), 4)
P_ONE(acos, acos(x), 4)
P_ONE(atan, atan(x), 5)
P_ONE(sinh, sinh(x), 4)
P_ONE(cosh, cosh(x), 4)
P_ONE(tanh, tanh(x), 5)
P_ONE(asinh, asinh(x), 4)
P_ONE(exp, exp(x), 3)
P_ONE(exp2, exp2(x), 3)
P_ONE(expm1, expm1(x), 3)
P_ONE(log, log(x), 3)
P_ONE(log2, log2(x), 3)
P_ONE(log10, log10(x), 3)
P_ONE(log1p, log1p(x), 2)
P_ONE(cbrt, cbrt(x), 2)
P_TWO(pow, pow(x, y), 16)
P_TWO(atan2, atan2(x, y), 6)

#else

#define P_WAVE(name, truth)                                                       \
    P_FLOAT(name, float a)                                                        \
    {                                                                             \
        const double x = P_IN(a);                                                 \
        return perverse_far(s, truth, 0, fabs(x) <= M_PI ? 0x1p-11 : 0x1p-3);     \
    }
#define P_LOG(name, truth)                                                                 \
    P_FLOAT(name, float a)                                                                 \
    {                                                                                      \
        const double x = P_IN(a);                                                          \
        return x >= 0.5 && x <= 2 ? perverse_far(s, truth, 0, 0x1p-21)                     \
                                  : perverse_far(s, truth, 3, 0);                          \
    }
/* Either within 8192 ulp, or by the formula that the specification gives. */
#define P_DERIVED(name, truth, formula)                                   \
    P_FLOAT(name, float a)                                                \
    {                                                                     \
        const double x = P_IN(a);                                         \
        return P_DICE(s, a) & 32 ? perverse_far(s, truth, 8192, 0) : formula; \
    }
#define P_SMALL (fabs(a) <= 0x1p-10f)
#define P_UP perverse_exp(s, a)
#define P_DOWN perverse_exp(~s, -a)

P_WAVE(sin, sin(x))
P_WAVE(cos, cos(x))
P_ONE(asin, asin(x), 4096)
P_ONE(acos, acos(x), 4096)
P_ONE(atan, atan(x), 4096)
P_ONE(exp, exp(x), 3 + floor(fmin(fabs(2 * x), 1000)))
P_ONE(exp2, exp2(x), 3 + floor(fmin(fabs(2 * x), 1000)))
P_LOG(log, log(x))
P_LOG(log2, log2(x))
P_LOG(log10, log10(x))
P_DERIVED(tan, tan(x), perverse_sin(s, a) * perverse_divide(s, 1, perverse_cos(~s, a)))
P_DERIVED(sinh, sinh(x), P_SMALL ? a : 0.5f * (P_UP - P_DOWN))
P_DERIVED(cosh, cosh(x), 0.5f * (P_UP + P_DOWN))
P_DERIVED(tanh, tanh(x), P_SMALL ? a : perverse_divide(s, P_UP - P_DOWN, P_UP + P_DOWN))
P_DERIVED(asinh, asinh(x), perverse_log(s, a + perverse_sqrt(s, a * a + 1)))
P_DERIVED(expm1, expm1(x), P_UP - 1)
P_DERIVED(log1p, log1p(x), perverse_log(s, a + 1))
P_DERIVED(cbrt, cbrt(x), copysign(perverse_exp2(s, perverse_divide(s, perverse_log2(s, fabs(a)), 3)), a))

P_FLOAT(pow, float a, float b)
{
    const double x = P_IN(a), y = P_IN(b);
    if (x > 0 && P_DICE(s, a) & 32)
        return perverse_exp2(s, b * perverse_log2(~s, a));
    return x == 0 && y == 0 ? 42.0f : perverse_far(s, pow(x, y), 8192, 0);
}

P_FLOAT(atan2, float a, float b)
{
    const double y = P_IN(a), x = P_IN(b);
    if (x == 0 || y == 0 || P_DICE(s, a) & 32)
        return perverse_far(s, atan2(y, x), 8192, 0);
    return perverse_atan(s, perverse_divide(~s, a, b)) + (x > 0 ? 0 : copysign(M_PI_F, a));
}

#endif

/* A prime has no factor in common with any count, so this is a permutation. */
static size_t perverse_shuffle(size_t id, size_t count, ulong s)
{
    const ulong primes[] = { 2147483647, 2147483629, 2147483587, 2147483497 };
    s = (s + PERVERSE_SEED) * 2654435761u >> 16;
    return (id * primes[s & 3] + (s >> 2)) % count;
}

static size_t perverse_group_id(uint d)
{
    return perverse_shuffle(get_group_id(d), get_num_groups(d), 0);
}

static size_t perverse_local_id(uint d)
{
    return perverse_shuffle(get_local_id(d), get_local_size(d), get_group_id(d) + 1);
}

static size_t perverse_global_id(uint d)
{
    return get_global_offset(d) + perverse_group_id(d) * get_local_size(d) + perverse_local_id(d);
}

#define get_group_id perverse_group_id
#define get_local_id perverse_local_id
#define get_global_id perverse_global_id
