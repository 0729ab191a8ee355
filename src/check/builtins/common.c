/* OpenCL's common functions, but for those that choose an extreme. */
#include "check/builtins/formula.h"
#include "check/builtins/list.h"
#include "check/engine/findings.h"

#define MIX_ERROR 1e-3
#define SMOOTHSTEP_ERROR 1e-5
/* Beyond these, the differences and the quotient that define a blend may overflow or vanish. */
#define BLEND_HUGE 0x1p125
#define BLEND_UNSAFE_HUGE 0x1p61

static long double degrees(long double x)
{
    return x * (180 / PI_LONG);
}

static long double radians(long double x)
{
    return x * (PI_LONG / 180);
}

static long double sign(long double x)
{
    return isnan(x) ? 0 : x == 0 ? x : copysignl(1, x);
}

static long double step(long double edge, long double x)
{
    return x < edge ? 0 : 1;
}

static long double blend(long double x, long double y, long double weight)
{
    return x + (y - x) * weight;
}

static long double hermite(long double low, long double high, long double x)
{
    const long double t = x <= low ? 0 : x >= high ? 1 : (x - low) / (high - low);
    return t * t * (3 - 2 * t);
}

/* Both functions rise or fall with each argument while the others stay. */
static struct lane write_blend(const struct step *s, const struct real *x, struct real_result *r,
                               long double (*f)(long double, long double, long double))
{
    if (step_width(s) != 32 || step_freedom(s) & FLOAT_EMBEDDED)
        return result_unbounded(s, r->value);
    for (uint32_t i = 0; r->cause && i < 8; i++)
        result_admit(
            r, f(i & 1 ? x[0].hi : x[0].lo, i & 2 ? x[1].hi : x[1].lo, i & 4 ? x[2].hi : x[2].lo));
    return result_write(s, r);
}

static struct lane too_extreme(const struct step *s, const struct real *x, long double value)
{
    if (x[0].class == REAL_ANY || x[1].class == REAL_ANY || x[2].class == REAL_ANY)
        return result_free(s, value, operands_cause(x, 3));
    return result_free(
        s, value,
        BECAUSE(s->op, "accuracy", "is given a NaN, or numbers with which its steps may overflow"));
}

/* Programs extrapolate with it, and only the value is undefined then. */
static struct lane mix(const struct step *s, const struct lane *lanes)
{
    const struct real x[] = { operand_read(s, &lanes[0]), operand_read(s, &lanes[1]),
                              operand_read(s, &lanes[2]) };
    struct real_result r =
        result_at(blend(x[0].value, x[1].value, x[2].value), operands_cause(x, 3));
    if ((x[2].hi < 0 || x[2].lo > 1) && !item_explores(s->item)) {
        AUTO_FREE char *call = step_describe(s, x);
        run_find(item_run(s->item), FINDING_UNSPECIFIED, KIND_BAD_ARGUMENT, s->op->site->line,
                 "%s has a weight outside 0 to 1", call);
    }
    if (x[2].class != REAL_ANY && !(x[2].lo >= 0 && x[2].hi <= 1))
        return result_undefined(s, r.value);
    const double size = MAX(most_size(&x[0]), most_size(&x[1]));
    if (!is_finite(&x[0]) || !is_finite(&x[1]) || !is_finite(&x[2]) || size > BLEND_HUGE)
        return too_extreme(s, x, r.value);
    /* On large numbers the expression that defines it is itself further off than the table says. */
    r.absolute = MAX(MIX_ERROR, 6 * FLT_EPSILON * size);
    return write_blend(s, x, &r, blend);
}

static struct lane smoothstep(const struct step *s, const struct lane *lanes)
{
    const struct real x[] = { operand_read(s, &lanes[0]), operand_read(s, &lanes[1]),
                              operand_read(s, &lanes[2]) };
    struct real_result r =
        result_at(hermite(x[0].value, x[1].value, x[2].value), operands_cause(x, 3));
    if (x[0].class == REAL_NAN || x[1].class == REAL_NAN || x[2].class == REAL_NAN)
        step_refuse(s, x, "is given a NaN");
    else if (x[0].lo >= x[1].hi)
        step_refuse(s, x, "has edges that do not rise");
    if (x[0].class == REAL_NUMBER && x[1].class == REAL_NUMBER && x[0].hi >= x[1].lo)
        return result_undefined(s, r.value);

    const bool unsafe = step_freedom(s) & FLOAT_UNSAFE;
    const double huge = unsafe ? BLEND_UNSAFE_HUGE : BLEND_HUGE, gap = x[1].lo - x[0].hi;
    const double size = MAX(most_size(&x[0]), most_size(&x[1]));
    if (!is_finite(&x[0]) || !is_finite(&x[1]) || x[2].class != REAL_NUMBER || size > huge ||
        gap < 1 / BLEND_UNSAFE_HUGE)
        return too_extreme(s, x, r.value);
    r.absolute = SMOOTHSTEP_ERROR + (unsafe ? 16 * FLT_EPSILON * size / gap : 0);
    return write_blend(s, x, &r, hermite);
}

static const struct builtin rows[] = {
    FORMULA("degrees", .long1 = degrees, .error = { 2, 2, 2, 2 }),
    FORMULA("radians", .long1 = radians, .error = { 2, 2, 2, 2 }),
    FORMULA("sign", .long1 = sign),
    FORMULA("step", .long2 = step),
    { "mix", mix, .flags = BUILTIN_REALS },
    { "smoothstep", smoothstep, .flags = BUILTIN_REALS },
};

BUILTIN_FAMILY(builtins_common, rows);
