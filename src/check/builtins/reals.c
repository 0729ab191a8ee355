#include "check/builtins/reals.h"

#include "base/str.h"
#include "check/engine/findings.h"

static bool is_signalling(const struct lane *l, uint32_t width)
{
    return lane_is_exact(l) && !(l->bits >> (format_digits(width) - 2) & 1);
}

struct real operand_read(const struct step *s, const struct lane *l)
{
    const uint32_t width = step_width(s);
    const double value = format_decode(width, l->bits);
    struct span plain;
    if (width == 32 && plain_span(l, &plain))
        return (struct real){ value,       plain.lo,         plain.hi,
                              REAL_NUMBER, lane_is_exact(l), lane_cause(l) };

    const struct real x = real_read(s->item, s->op, l, width);
    uint32_t cause;
    if (is_finite(&x) || x.class == REAL_ANY)
        return x;
    if (step_freedom(s) & FLOAT_UNSAFE)
        cause = BECAUSE(s->op, "unsafe-math",
                        "is given a NaN or an infinity, which unsafe math need not allow for");
    else if (x.class == REAL_NAN && is_signalling(l, width))
        cause = BECAUSE(s->op, "nan", "is given a signalling NaN, whose effect is open");
    else
        return x;
    return (struct real){ value, -INFINITY, INFINITY, REAL_ANY, false, cause };
}

uint32_t operands_cause(const struct real *x, size_t count)
{
    uint32_t cause = 0;
    for (size_t i = 0; i < count; i++) {
        if (x[i].class == REAL_ANY)
            return x[i].cause;
        cause = cause ? cause : x[i].cause;
    }
    return cause;
}

struct lane result_write(const struct step *s, const struct real_result *r)
{
    const uint32_t width = step_width(s);
    if (step_freedom(s) & FLOAT_UNSAFE && !(step_freedom(s) & FLOAT_FINITE) &&
        !(r->lo >= -format_max(width) && r->hi <= format_max(width)))
        return result_free(s, r->value,
                           BECAUSE(s->op, "unsafe-math",
                                   "may give a NaN or an infinity, which unsafe math need not "
                                   "allow for"));
    /* real_write would take the NaN of our execution for that of all. */
    if (isnan(r->value) && !r->exact)
        return result_free(s, r->value, r->cause);
    return real_write(s->item, s->op, width, r);
}

struct lane result_free(const struct step *s, long double value, uint32_t cause)
{
    const uint32_t width = step_width(s);
    return real_any(s->op, width, format_round_slowly(width, value, ROUND_NEAREST), cause);
}

struct lane result_unbounded(const struct step *s, long double value)
{
    return result_free(
        s, value,
        BECAUSE(s->op, "accuracy", "has no bound on its error, for this type and profile"));
}

struct lane result_undefined(const struct step *s, long double value)
{
    return result_free(s, value,
                       BECAUSE(s->op, KIND_BAD_ARGUMENT,
                               "may be given arguments for which its result is undefined"));
}

char *step_describe(const struct step *s, const struct real *x)
{
    AUTO_BUF values = { 0 };
    for (size_t i = 0; i < s->call->n_args; i++)
        buf_addf(&values, "%s%g", i ? ", " : "", x[i].value);
    return xasprintf("%s(%s)%s", s->call->name, buf_text(&values),
                     lane_label(s->lane, s->call->result.lanes).text);
}

void step_refuse(const struct step *s, const struct real *x, const char *why)
{
    AUTO_FREE char *call = step_describe(s, x);
    problem(s->item, s->op, KIND_BAD_ARGUMENT, "%s %s", call, why);
}
