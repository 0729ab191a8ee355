/* Reductions, scans, votes and broadcasts, of work-groups and of sub-groups. */
#include <string.h>

#include "base/str.h"
#include "check/builtins/list.h"
#include "check/builtins/parties.h"
#include "check/engine/cause.h"
#include "check/engine/findings.h"
#include "check/engine/integer.h"
#include "check/engine/join.h"
#include "check/engine/real.h"

enum {
    FOLD_ADD,
    FOLD_MULTIPLY,
    FOLD_MIN,
    FOLD_MAX,
    FOLD_AND,
    FOLD_OR,
    FOLD_XOR,
    FOLD_KIND = 0x07,
    FOLD_LOGICAL = 0x08,
    FOLD_INCLUSIVE = 0x10,
    FOLD_EXCLUSIVE = 0x20,
    FOLD_TRUTH = 0x40, /* true is anything but zero */
};

struct fold {
    struct step step;
    uint32_t kind, width;
    bool is_signed, is_real;
    uint32_t count;
    struct lane value;
    /* For floats, which may be taken in any order: the true result, and the size of the terms. */
    long double lo, hi, mass;
    bool is_wild;
    uint32_t cause;
};

static struct fold fold_start(const struct party *p)
{
    const struct operand *type = &p->call->args[0];
    struct fold f = { .step = party_step(p, 0),
                      .kind = p->call->variant & FOLD_KIND,
                      .width = type->width,
                      .is_signed = scalar_is_signed(type->scalar),
                      .is_real = type->is_real };
    const uint64_t all = width_mask(f.width), max = f.is_signed ? all >> 1 : all;
    const double reals[] = { 0, 1, INFINITY, -INFINITY };
    const uint64_t integers[] = { 0, 1, max, all ^ max, p->call->variant & FOLD_LOGICAL ? 1 : all,
                                  0, 0 };
    f.value = lane_exact(f.is_real ? format_encode(f.width, reals[f.kind % 4]) : integers[f.kind]);
    return f;
}

static struct lane fold_integers(const struct fold *f, const struct lane *x)
{
    const uint64_t a = f->value.bits, b = x->bits, all = width_mask(f->width);
    if (f->kind == FOLD_MIN || f->kind == FOLD_MAX) {
        const struct lane keeps =
            integer_compare(f->width, f->is_signed, &f->value, x,
                            IS_EQUAL | (f->kind == FOLD_MIN ? IS_LESS : IS_GREATER));
        return lane_choose(&keeps, &f->value, x, (struct slot_type){ (uint8_t)f->width, false });
    }
    static const enum arithmetic kinds[] = { INTEGER_ADD, INTEGER_MULTIPLY, 0,          0,
                                             INTEGER_AND, INTEGER_OR,       INTEGER_XOR };
    const uint64_t bits[] = { a + b, a * b, 0, 0, a & b, a | b, a ^ b };
    return integer_unsure(kinds[f->kind], f->width, false, &f->value, x, bits[f->kind] & all);
}

static void fold_real(struct fold *f, const struct lane *l)
{
    const struct real x = real_read(f->step.item, f->step.op, l, f->width);
    const double so_far = format_decode(f->width, f->value.bits),
                 size = MAX(fabs(x.lo), fabs(x.hi));
    const double values[] = { so_far + x.value, so_far * x.value, fmin(so_far, x.value),
                              fmax(so_far, x.value) };
    const bool orders = f->kind >= FOLD_MIN;
    f->value = f->count == 0 ? *l : lane_exact(format_encode(f->width, values[f->kind % 4]));
    f->cause = f->cause ? f->cause : x.cause;
    f->is_wild |= x.class != REAL_NUMBER || (!orders && isinf(size));
    if (f->count == 0) {
        f->lo = x.lo;
        f->hi = x.hi;
    } else if (orders) {
        f->lo = f->kind == FOLD_MIN ? MIN(f->lo, x.lo) : MAX(f->lo, x.lo);
        f->hi = f->kind == FOLD_MIN ? MIN(f->hi, x.hi) : MAX(f->hi, x.hi);
    } else if (f->kind == FOLD_ADD) {
        f->lo += x.lo;
        f->hi += x.hi;
    } else {
        const long double p = f->lo * x.lo, q = f->lo * x.hi, r = f->hi * x.lo, s = f->hi * x.hi;
        f->lo = MIN(MIN(p, q), MIN(r, s));
        f->hi = MAX(MAX(p, q), MAX(r, s));
    }
    /* A product is safe in every order if the factors' logarithms add up to little. */
    f->mass += f->kind == FOLD_ADD ? size : size == 0 ? 0 : fabs(log2(size));
}

static void fold_in(struct fold *f, const struct lane *l)
{
    const struct lane zero = lane_exact(0);
    if (f->step.call->variant & FOLD_LOGICAL) {
        const struct lane truth = integer_compare(f->width, false, l, &zero, IS_LESS | IS_GREATER);
        const struct lane one = integer_resize(&truth, 1, f->width, false);
        f->value = fold_integers(f, &one);
    } else if (lane_is_unset(l) || lane_is_unset(&f->value)) {
        f->value = lane_is_unset(&f->value)
                       ? f->value
                       : (struct lane){ .tag = tag_make(UNSET, lane_cause(l)) };
    } else if (f->is_real) {
        fold_real(f, l);
    } else {
        f->value = fold_integers(f, l);
    }
    f->count++;
}

static struct lane fold_result(const struct fold *f)
{
    const struct op *op = f->step.op;
    if (f->step.call->variant & FOLD_TRUTH && f->value.bits && !lane_is_unset(&f->value)) {
        const uint32_t cause = BECAUSE(op, "unspecified", "may give anything but zero for true");
        return f->value.tag
                   ? lane_free(1, cause)
                   : lane_within(1, f->width, (struct interval){ 1, width_mask(f->width) }, cause);
    }
    if (f->step.call->variant & FOLD_TRUTH && f->value.tag)
        return lane_loosen(&f->value, lane_cause(&f->value));
    if (!f->is_real || f->count == 0 || lane_is_unset(&f->value))
        return f->value;
    const double value = format_decode(f->width, f->value.bits);
    const long double unit = ldexpl(1, 1 - format_digits(f->width)) * (f->count - 1);
    const bool too_large =
        f->kind == FOLD_ADD ? f->mass > format_max(f->width) / 2
                            : f->kind == FOLD_MULTIPLY && f->mass > -log2(format_min(f->width)) - 1;
    const uint32_t cause =
        f->cause ? f->cause : BECAUSE(op, KIND_ROUNDING, "may take its floats in any order");
    if (f->is_wild || too_large || (f->kind < FOLD_MIN && unit > 0.5))
        return real_any(op, f->width, value, cause);
    const long double error =
        f->kind == FOLD_ADD
            ? unit * f->mass + (f->count - 1) * (long double)format_min(f->width) * (f->mass > 0)
        : f->kind == FOLD_MULTIPLY ? unit * MAX(fabsl(f->lo), fabsl(f->hi))
                                   : 0;
    const struct real_result r = {
        .value = value, .lo = f->lo - error, .hi = f->hi + error, .cause = cause
    };
    return real_write(f->step.item, op, f->width, &r);
}

static bool fold_party(const struct party *p)
{
    const uint32_t variant = p->call->variant;
    const uint64_t cluster = p->call->n_args > 1 ? party_arg(p, 0, 1)->bits : UINT32_MAX;
    if (p->call->n_args > 1 && (cluster == 0 || cluster & (cluster - 1) ||
                                cluster > item_run(p->items[0])->launch.sub_group_size))
        return fatal(p->items[0], p->op, KIND_BAD_ARGUMENT,
                     "%s: a cluster must be a power of two, and no larger than a sub-group",
                     p->call->name);
    for (uint32_t first = 0, end; first < p->count; first = end) {
        struct fold f = fold_start(p);
        for (end = first;
             end < p->count && party_id(p, end) / cluster == party_id(p, first) / cluster; end++) {
            if (variant & FOLD_EXCLUSIVE)
                *party_result(p, end) = fold_result(&f);
            fold_in(&f, party_arg(p, end, 0));
            if (variant & FOLD_INCLUSIVE)
                *party_result(p, end) = fold_result(&f);
        }
        const struct lane all = fold_result(&f);
        for (uint32_t i = first; !(variant & (FOLD_INCLUSIVE | FOLD_EXCLUSIVE)) && i < end; i++)
            *party_result(p, i) = all;
    }
    return party_finish(p);
}

static bool name_fold(struct call *call)
{
    static const char *const kinds[] = { "_add", "_mul", "_min", "_max", "_and", "_or", "_xor" };
    call->variant = (strstr(call->name, "_logical_") ? FOLD_LOGICAL | FOLD_TRUTH : 0) |
                    (strstr(call->name, "_inclusive_") ? FOLD_INCLUSIVE : 0) |
                    (strstr(call->name, "_exclusive_") ? FOLD_EXCLUSIVE : 0);
    for (uint32_t i = 0; call->result.lanes == 1 && i < ARRAY_SIZE(kinds); i++) {
        if (str_ends(call->name, kinds[i])) {
            call->variant |= i;
            return true;
        }
    }
    return false;
}

static bool broadcast(const struct party *p)
{
    const struct group *g = p->items[0]->group;
    uint64_t id = p->call->n_args > 1 ? 0 : party_id(p, 0);
    uint32_t open = 0;
    for (size_t d = p->call->n_args - 1; d-- > 0;) {
        const struct lane *coordinate = party_arg(p, 0, d + 1);
        if (!party_agrees(p, d + 1, KIND_BAD_ARGUMENT))
            return false;
        const bool outside = p->call->n_args > 2 && coordinate->bits >= g->size[d];
        id = outside || id >= p->size ? p->size : id * g->size[d] + coordinate->bits;
        open = open ? open : lane_cause(coordinate);
    }
    const uint32_t from = party_find(p, id);
    if (from == p->count)
        return fatal(p->items[0], p->op, KIND_BAD_ARGUMENT,
                     "%s names a work-item that takes no part", p->call->name);
    for (uint32_t i = 0; i < p->count; i++)
        for (uint32_t k = 0; k < p->call->result.lanes; k++)
            party_result(p, i)[k] =
                open ? lane_loosen(&party_arg(p, from, 0)[k], open) : party_arg(p, from, 0)[k];
    return party_finish(p);
}

static bool all_equal(const struct party *p)
{
    const struct step s = party_step(p, 0);
    struct fold f = { .step = s, .kind = FOLD_AND, .width = 32, .value = lane_exact(1) };
    const struct operand *type = &p->call->args[0];
    for (uint32_t i = 0; i < p->count; i++) {
        for (uint32_t k = 0; k < type->lanes; k++) {
            const struct lane *a = &party_arg(p, 0, 0)[k], *b = &party_arg(p, i, 0)[k];
            const struct lane same = type->is_real
                                         ? real_compare(s.item, s.op, type->width, a, b, IS_EQUAL)
                                         : integer_compare(type->width, false, a, b, IS_EQUAL);
            const struct lane one = integer_resize(&same, 1, 32, false);
            fold_in(&f, &one);
        }
    }
    for (uint32_t i = 0; i < p->count; i++)
        *party_result(p, i) = fold_result(&f);
    return party_finish(p);
}

#define WHOLE .flags = BUILTIN_SUB_GROUP
#define SOME .flags = BUILTIN_SUB_GROUP | BUILTIN_SOME
#define VOTE(kind) .party = fold_party, .variant = (kind) | FOLD_LOGICAL | FOLD_TRUTH

static const struct builtin rows[] = {
    { "work_group_all", VOTE(FOLD_AND) },
    { "work_group_any", VOTE(FOLD_OR) },
    { "work_group_broadcast", .party = broadcast },
    { "work_group_[rs]*", .party = fold_party, .accept = name_fold },
    { "sub_group_all", VOTE(FOLD_AND), WHOLE },
    { "sub_group_any", VOTE(FOLD_OR), WHOLE },
    { "sub_group_non_uniform_all", VOTE(FOLD_AND), SOME },
    { "sub_group_non_uniform_any", VOTE(FOLD_OR), SOME },
    { "sub_group_non_uniform_all_equal", .party = all_equal, SOME | BUILTIN_NEEDS_SET,
      .variant = FOLD_LOGICAL | FOLD_TRUTH },
    { "*sub_group_broadcast", .party = broadcast, WHOLE },
    { "sub_group_non_uniform_broadcast", .party = broadcast, SOME | BUILTIN_ALONE },
    { "sub_group_broadcast_first", .party = broadcast, SOME },
    { "*sub_group_reduce_*", .party = fold_party, WHOLE, .accept = name_fold },
    { "*sub_group_scan_*", .party = fold_party, WHOLE, .accept = name_fold },
    { "sub_group_non_uniform_*", .party = fold_party, SOME, .accept = name_fold },
    { "sub_group_clustered_reduce_*", .party = fold_party, SOME, .accept = name_fold },
};

BUILTIN_FAMILY(builtins_collectives, rows);
