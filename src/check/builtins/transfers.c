/* vloadn and vstoren, and the loads and stores of halves. */
#include "check/builtins/conversions.h"
#include "check/builtins/list.h"
#include "check/engine/convert.h"
#include "check/engine/memory.h"
#include "check/engine/pointers.h"

/* A variant is an enum rounding and these. */
enum { ROUNDING = 3, HALVES = 1 << 2, ALIGNED = 1 << 3 };

struct place {
    struct lane pointer;
    struct transfer transfer;
};

/* The last two arguments are the offset and the pointer. */
static struct place place_of(const struct step *s, const struct operand *data)
{
    const struct call *call = s->call;
    const size_t offset = call->n_args - 2;
    const uint8_t width = call->variant & HALVES ? 16 : data->width;
    const bool aligned = call->variant & ALIGNED;
    const uint32_t stride = width / 8u * (aligned && data->lanes == 3 ? 4 : data->lanes);
    return (struct place){
        pointer_add(step_arg(s, offset + 1), step_arg(s, offset), call->args[offset].width, stride),
        { .width = width, .lanes = data->lanes, .alignment = aligned ? stride : width / 8u },
    };
}

/*
 * These halves are only stored, so what the device may do in arithmetic on halves does not apply.
 * Only the embedded profile may flush them, or round them towards zero by default.
 */
static void convert_halves(const struct step *s, uint32_t from, uint32_t to, const struct lane *x,
                           uint32_t lanes, struct lane *ret)
{
    const struct conversion c = { from, to, .rounding = s->call->variant & ROUNDING };
    const uint32_t own = s->item->freedom[0], single = item_freedom(s->item, 32);
    const uint32_t lax = FLOAT_FLUSHES | FLOAT_TRUNCATES;
    s->item->freedom[0] = single & FLOAT_EMBEDDED ? single | lax : single & ~lax;
    for (uint32_t i = 0; i < lanes; i++)
        ret[i] = convert_real(s->item, s->op, &c, &x[i]);
    s->item->freedom[0] = own;
}

static bool load(const struct step *s)
{
    const struct operand *data = &s->call->result;
    const struct place p = place_of(s, data);
    if (!(s->call->variant & HALVES))
        return memory_load(s->item, s->op, &p.pointer, p.transfer, step_result(s));
    struct lane halves[LANES_MAX];
    if (!memory_load(s->item, s->op, &p.pointer, p.transfer, halves))
        return false;
    convert_halves(s, 16, data->width, halves, data->lanes, step_result(s));
    return true;
}

static bool store(const struct step *s)
{
    const struct operand *data = &s->call->args[0];
    const struct place p = place_of(s, data);
    if (!(s->call->variant & HALVES))
        return memory_store(s->item, s->op, &p.pointer, p.transfer, step_arg(s, 0));
    struct lane halves[LANES_MAX];
    convert_halves(s, data->width, 16, step_arg(s, 0), data->lanes, halves);
    return memory_store(s->item, s->op, &p.pointer, p.transfer, halves);
}

static bool read_name(struct call *call)
{
    call->variant |= rounding_in_name(call->name, ROUND_NEAREST);
    return call->n_args == (call->builtin->whole == load ? 2 : 3) &&
           call->args[call->n_args - 1].is_pointer;
}

static const struct builtin rows[] = {
    { "vload[1-8]*", .whole = load, .accept = read_name },
    { "vload_half*", .whole = load, .variant = HALVES, .accept = read_name },
    { "vloada_half*", .whole = load, .variant = HALVES | ALIGNED, .accept = read_name },
    { "vstore[1-8]*", .whole = store, .accept = read_name },
    { "vstore_half*", .whole = store, .variant = HALVES, .accept = read_name },
    { "vstorea_half*", .whole = store, .variant = HALVES | ALIGNED, .accept = read_name },
};

BUILTIN_FAMILY(builtins_transfers, rows);
