/* The atomics of OpenCL C 1.x, those of C11, and fences. */
#include <string.h>

#include "base/str.h"
#include "check/builtins/list.h"
#include "check/engine/cause.h"
#include "check/engine/findings.h"
#include "check/engine/integer.h"
#include "check/engine/join.h"
#include "check/engine/memory.h"
#include "check/engine/real.h"

/* As clang's header numbers them. */
enum {
    ORDER_RELAXED = 0,
    ORDER_ACQUIRE = 2,
    ORDER_RELEASE = 3,
    ORDER_BOTH = 4,
    ORDER_SEQUENTIAL = 5
};
enum { SCOPE_GROUP = 1, SCOPE_DEVICE = 2, SCOPE_ALL_DEVICES = 3 };

enum update {
    UPDATE_ADD,
    UPDATE_SUBTRACT,
    UPDATE_INCREMENT,
    UPDATE_DECREMENT,
    UPDATE_MIN,
    UPDATE_MAX,
    UPDATE_AND,
    UPDATE_OR,
    UPDATE_XOR,
    UPDATE_EXCHANGE,
    UPDATE_COMPARE,
    UPDATE_STORE,
    UPDATE_LOAD,
    UPDATE_SET_FLAG,
    UPDATE_CLEAR_FLAG,
    UPDATE_KIND = 0x1f,
    UPDATE_C11 = 0x20,
};

struct change {
    const struct step *step;
    enum update update;
    struct slot_type type;
    bool is_signed;
    struct lane operand, expected;
};

static struct lane update_real(const struct change *c, const struct lane *found)
{
    const struct step *s = c->step;
    const uint32_t width = c->type.width;
    if (c->update == UPDATE_MIN || c->update == UPDATE_MAX) {
        const struct lane keeps = real_compare(s->item, s->op, width, found, &c->operand,
                                               c->update == UPDATE_MIN ? IS_LESS : IS_GREATER);
        const struct lane l = lane_choose(&keeps, found, &c->operand, c->type);
        const bool odd =
            isnan(format_decode(width, found->bits) + format_decode(width, c->operand.bits)) ||
            format_decode(width, l.bits) == 0;
        return odd ? lane_free(l.bits, BECAUSE(s->op, "nan", "leaves NaNs and zeros open")) : l;
    }
    const struct lane term =
        c->update == UPDATE_ADD ? c->operand : real_negate(s->item, s->op, width, &c->operand);
    return real_add(s->item, s->op, width, found, &term);
}

static struct lane update(const void *context, const struct lane *found)
{
    const struct change *c = context;
    const uint32_t width = c->type.width;
    const uint64_t x = found->bits, y = c->operand.bits, all = width_mask(width);
    if (c->update >= UPDATE_EXCHANGE && c->update != UPDATE_COMPARE)
        return c->operand;
    if (lane_is_unset(found))
        return lane_free(x, lane_cause(found));
    if (c->update == UPDATE_COMPARE) {
        const struct lane equal = integer_compare(width, false, found, &c->expected, IS_EQUAL);
        return lane_choose(&equal, &c->operand, found, c->type);
    }
    if (c->type.is_real)
        return update_real(c, found);
    switch (c->update) {
    case UPDATE_ADD:
    case UPDATE_INCREMENT:
        return integer_unsure(INTEGER_ADD, width, false, found, &c->operand, (x + y) & all);
    case UPDATE_SUBTRACT:
    case UPDATE_DECREMENT:
        return integer_unsure(INTEGER_SUBTRACT, width, false, found, &c->operand, (x - y) & all);
    case UPDATE_AND:
        return integer_unsure(INTEGER_AND, width, false, found, &c->operand, x & y);
    case UPDATE_OR:
        return integer_unsure(INTEGER_OR, width, false, found, &c->operand, x | y);
    case UPDATE_XOR:
        return integer_unsure(INTEGER_XOR, width, false, found, &c->operand, x ^ y);
    default: {
        const struct lane keeps =
            integer_compare(width, c->is_signed, found, &c->operand,
                            IS_EQUAL | (c->update == UPDATE_MIN ? IS_LESS : IS_GREATER));
        return lane_choose(&keeps, found, &c->operand, c->type);
    }
    }
}

static enum atomic_class class_of(const struct change *c)
{
    if (c->update == UPDATE_LOAD)
        return ATOMIC_READ;
    if (c->update >= UPDATE_EXCHANGE)
        return c->update == UPDATE_COMPARE ? ATOMIC_OTHER : ATOMIC_STORE;
    if (c->type.is_real)
        return ATOMIC_OTHER;
    if (c->update == UPDATE_MIN || c->update == UPDATE_MAX)
        return (c->is_signed ? ATOMIC_MIN : ATOMIC_UNSIGNED_MIN) + (c->update == UPDATE_MAX);
    return c->update <= UPDATE_DECREMENT ? ATOMIC_ADD : ATOMIC_AND + (c->update - UPDATE_AND);
}

static struct ordering ordering_of(uint64_t order, uint64_t scope)
{
    return (struct ordering){ .acquires = order == ORDER_ACQUIRE || order >= ORDER_BOTH,
                              .releases = order >= ORDER_RELEASE,
                              .is_narrow = scope != SCOPE_DEVICE && scope != SCOPE_ALL_DEVICES };
}

static uint64_t argument_or(const struct step *s, size_t i, uint64_t otherwise)
{
    return i < s->call->n_args ? step_arg(s, i)->bits : otherwise;
}

static struct change change_of(const struct step *s)
{
    const enum scalar scalar = s->call->args[0].scalar;
    struct change c = { .step = s,
                        .update = s->call->variant & UPDATE_KIND,
                        .type = { (uint8_t)(8 * scalar_size(scalar)), scalar_is_float(scalar) },
                        .is_signed = scalar_is_signed(scalar) };
    if (c.update == UPDATE_INCREMENT || c.update == UPDATE_DECREMENT || c.update >= UPDATE_LOAD)
        c.operand = lane_exact(c.update != UPDATE_CLEAR_FLAG);
    else
        c.operand = *step_arg(s, c.update == UPDATE_COMPARE ? 2 : 1);
    return c;
}

static bool perform(const struct change *c, struct ordering ordering, bool is_used,
                    struct lane *ret)
{
    const struct atomic_access a = { .width = c->type.width,
                                     .class = class_of(c),
                                     .ordering = ordering,
                                     .reads = c->update != UPDATE_STORE &&
                                              c->update != UPDATE_CLEAR_FLAG,
                                     .is_used = is_used,
                                     .update = update,
                                     .context = c };
    return memory_atomic(c->step->item, c->step->op, step_arg(c->step, 0), &a, ret);
}

static bool atomic(const struct step *s)
{
    struct change c = change_of(s);
    const size_t orders = c.update >= UPDATE_LOAD ? 1 : 2;
    struct ordering ordering = { 0 };
    if (s->call->variant & UPDATE_C11)
        ordering = ordering_of(argument_or(s, orders, ORDER_SEQUENTIAL),
                               argument_or(s, orders + 1, SCOPE_DEVICE));
    const uint64_t order =
        s->call->variant & UPDATE_C11 ? argument_or(s, orders, ORDER_SEQUENTIAL) : ORDER_RELAXED;
    const bool only_writes = c.update == UPDATE_STORE || c.update == UPDATE_CLEAR_FLAG;
    if (order != ORDER_SEQUENTIAL &&
        (only_writes ? ordering.acquires : c.update == UPDATE_LOAD && ordering.releases))
        problem(s->item, s->op, KIND_BAD_ARGUMENT, "%s cannot %s", s->call->name,
                only_writes ? "acquire" : "release");
    if (c.update == UPDATE_COMPARE)
        c.expected = *step_arg(s, 1);
    struct lane found;
    if (!perform(&c, ordering, s->call->is_used, &found))
        return false;
    const struct lane zero = lane_exact(0);
    if (s->call->result.lanes > 0)
        *step_result(s) = c.update == UPDATE_SET_FLAG
                              ? integer_compare(32, false, &found, &zero, IS_LESS | IS_GREATER)
                              : found;
    return true;
}

/* The weak one may fail for no reason. */
static bool compare_exchange(const struct step *s)
{
    struct change c = change_of(s);
    const struct transfer t = { c.type.width, 1, 0, 0, c.type.width / 8u };
    const uint32_t weak = strstr(s->call->name, "weak")
                              ? BECAUSE(s->op, "atomic-order", "may fail for no reason")
                              : 0;
    struct lane found;
    if (!memory_load(s->item, s->op, step_arg(s, 1), t, &c.expected))
        return false;
    if (lane_is_unset(&c.expected))
        problem_unset(item_run(s->item), s->item, s->op, &c.expected, "is passed to a builtin");
    if (weak)
        c.expected = lane_free(c.expected.bits, weak);
    if (!perform(&c,
                 ordering_of(argument_or(s, 3, ORDER_SEQUENTIAL), argument_or(s, 5, SCOPE_DEVICE)),
                 true, &found))
        return false;
    *step_result(s) = integer_compare(c.type.width, false, &found, &c.expected, IS_EQUAL);
    /* If it succeeds, what it found is what was expected. */
    return (step_result(s)->bits && !step_result(s)->tag) ||
           memory_store(s->item, s->op, step_arg(s, 1), t, &found);
}

static bool initialise(const struct step *s)
{
    const uint8_t width = s->call->args[1].width;
    return memory_store(s->item, s->op, step_arg(s, 0),
                        (struct transfer){ width, 1, 0, 0, width / 8u }, step_arg(s, 1));
}

/* The old fences have the scope of a work-group. */
static bool fence(const struct step *s)
{
    if (step_arg(s, 0)->bits & FENCE_IMAGE && !(s->item->care & (CARE_EXPLORING | CARE_UNSURE)))
        s->item->unfenced_pixels = 0;
    sync_fence(s->item,
               ordering_of(argument_or(s, 1, s->call->variant), argument_or(s, 2, SCOPE_GROUP)));
    return true;
}

static bool name_update(struct call *call)
{
    static const char *const names[] = {
        "add",       "sub", "inc",           "dec",     "min",   "max",  "and",
        "or",        "xor", "xchg exchange", "cmpxchg", "store", "load", "flag_test_and_set",
        "flag_clear"
    };
    const char *name = strchr(call->name, '_') + 1;
    name += str_starts(name, "fetch_") ? strlen("fetch_") : 0;
    AUTO_FREE char *bare =
        xmemdup(name, strlen(name) - (str_ends(name, "_explicit") ? strlen("_explicit") : 0));
    for (uint32_t i = 0; call->n_args > 0 && call->args[0].is_pointer && i < ARRAY_SIZE(names);
         i++) {
        if (str_has_word(names[i], bare)) {
            call->variant |= i;
            return true;
        }
    }
    return false;
}

#define C11 .flags = BUILTIN_NEEDS_SET | BUILTIN_ORDERS

static const struct builtin rows[] = {
    { "atomic_init", .whole = initialise, .flags = BUILTIN_NEEDS_SET },
    { "atomic_work_item_fence", .whole = fence, C11 },
    { "mem_fence", .whole = fence, C11, .variant = ORDER_BOTH },
    { "read_mem_fence", .whole = fence, C11, .variant = ORDER_ACQUIRE },
    { "write_mem_fence", .whole = fence, C11, .variant = ORDER_RELEASE },
    { "atomic_compare_exchange_*", .whole = compare_exchange, C11, .variant = UPDATE_COMPARE },
    { "atomic_[fl]*", .whole = atomic, C11, .variant = UPDATE_C11, .accept = name_update },
    { "atomic_store*", .whole = atomic, C11, .variant = UPDATE_C11, .accept = name_update },
    { "atomic_exchange*", .whole = atomic, C11, .variant = UPDATE_C11, .accept = name_update },
    { "atomic_*", .whole = atomic, .flags = BUILTIN_NEEDS_SET, .accept = name_update },
    { "atom_*", .whole = atomic, .flags = BUILTIN_NEEDS_SET, .accept = name_update },
};

BUILTIN_FAMILY(builtins_atomics, rows);
