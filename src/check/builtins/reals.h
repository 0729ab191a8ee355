/* What the builtins on floating types share. */
#pragma once

#include "base/mem.h"
#include "check/engine/call.h"
#include "check/engine/cause.h"
#include "check/engine/real.h"

/* Of the first argument. */
static inline uint32_t step_width(const struct step *s)
{
    return s->call->args[0].width;
}

static inline uint32_t step_freedom(const struct step *s)
{
    return item_freedom(s->item, step_width(s));
}

static inline bool may_be_zero(const struct real *x)
{
    return x->lo <= 0 && x->hi >= 0;
}

static inline double most_size(const struct real *x)
{
    return MAX(fabs(x->lo), fabs(x->hi));
}

static inline double least_size(const struct real *x)
{
    return may_be_zero(x) ? 0 : MIN(fabs(x->lo), fabs(x->hi));
}

static inline bool is_finite(const struct real *x)
{
    return x->class == REAL_NUMBER && isfinite(x->lo) && isfinite(x->hi);
}

/* All operands are as good as exact: one NaN does for another. */
static inline bool is_certain(const struct real *x)
{
    return x->exact || x->class == REAL_NAN;
}

static inline struct real_result result_at(long double value, uint32_t cause)
{
    return (struct real_result){ .value = value, .lo = value, .hi = value, .cause = cause };
}

/* A NaN spoils the span, and so frees the result. */
static inline void result_admit(struct real_result *r, long double x)
{
    r->lo = isnan(x) || x < r->lo ? x : r->lo;
    r->hi = x > r->hi ? x : r->hi;
}

/* For the short cuts: whether a float is normal and of one sign, so that no option matters to it.
 */
static inline bool plain_span(const struct lane *l, struct span *ret)
{
    const double value = format_decode(32, l->bits);
    ret->lo = lane_knowledge(l) == REAL ? l->real.lo : value;
    ret->hi = lane_knowledge(l) == REAL ? l->real.hi : value;
    return lane_knowledge(l) <= REAL && ((ret->lo >= FLT_MIN && ret->hi <= FLT_MAX) ||
                                         (ret->hi <= -FLT_MIN && ret->lo >= -FLT_MAX));
}

/* A lone zero has the sign of `value`. */
static inline struct lane plain_lane(double value, double lo, double hi, uint32_t cause)
{
    return (struct lane){ .bits = format_encode(32, value),
                          .tag = lo == hi ? EXACT : tag_make(REAL, cause),
                          .real = { lo, hi } };
}

/* As real_read, but a signalling NaN may be anything, as under unsafe math may all but numbers. */
struct real operand_read(const struct step *s, const struct lane *l);
/* The cause of the least known of them. */
uint32_t operands_cause(const struct real *x, size_t count);
/* As real_write. */
struct lane result_write(const struct step *s, const struct real_result *r);
struct lane result_free(const struct step *s, long double value, uint32_t cause);
/* The specification sets no bound on the error. */
struct lane result_unbounded(const struct step *s, long double value);
/* Some values of the arguments, or all, are ones for which no result is defined. */
struct lane result_undefined(const struct step *s, long double value);

/* "clamp(1, 2, 0.5) in lane 3". The caller frees it. */
char *step_describe(const struct step *s, const struct real *x);
/* A problem with the arguments: `why` is such as "has a negative base". */
void step_refuse(const struct step *s, const struct real *x, const char *why);
