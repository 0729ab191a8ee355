#include "check/plugin/builtins.h"

#include <fnmatch.h>

#include "base/str.h"
#include "check/plugin/address.h"
#include "check/plugin/arguments.h"
#include "check/plugin/arithmetic.h"
#include "check/plugin/order.h"

/* The first pattern that matches counts. Any other builtin works lane by lane, on any value. */
static const struct builtin {
    const char *pattern;
    enum op op;
    check_fn *check;
} builtins[] = {
    { "llvm.dbg.declare", OP_DECLARE, NULL },
    { "llvm.memset*", OP_FILL, NULL },
    { "llvm.mem*", OP_COPY, NULL },
    { "vload*", OP_LOAD, NULL },
    { "vstore*", OP_STORE, NULL },
    { "atom*_*", OP_ATOMIC, NULL },
    { "*barrier", OP_BARRIER, NULL },
    { "wait_group_events", OP_BARRIER, NULL },
    { "async_work_group_strided_copy", OP_EFFECT, arguments_check_stride },
    { "async_work_group_copy", OP_EFFECT, NULL },
    { "printf", OP_EFFECT, address_check_printf },
    { "read_image*", OP_EFFECT, arguments_check_image_read },
    { "write_image*", OP_EFFECT, arguments_check_image_write },
    { "get_*_id", OP_LANEWISE, order_check_id },
    { "convert_*_sat*", OP_LANEWISE, NULL },
    { "convert_*", OP_LANEWISE, arithmetic_check_conversion },
    { "clamp", OP_LANEWISE, arguments_check_clamp },
    { "mul24", OP_LANEWISE, arguments_check_24_bits },
    { "mad24", OP_LANEWISE, arguments_check_24_bits },
    { "smoothstep", OP_LANEWISE, arguments_check_smoothstep },
    { "mix", OP_LANEWISE, arguments_check_mix },
    { "min", OP_LANEWISE, arguments_check_min_max },
    { "max", OP_LANEWISE, arguments_check_min_max },
    { "half_sin", OP_LANEWISE, arguments_check_half_angle },
    { "half_cos", OP_LANEWISE, arguments_check_half_angle },
    { "half_tan", OP_LANEWISE, arguments_check_half_angle },
    { "*_powr", OP_LANEWISE, arguments_check_powr },
    { "fast_normalize", OP_REDUCE, arguments_check_fast_normalize },
    { "normalize", OP_REDUCE, NULL },
    { "cross", OP_CROSS, NULL },
    { "select", OP_SELECT_BUILTIN, NULL },
    { "bitselect", OP_BITSELECT, NULL },
    { "shuffle*", OP_SHUFFLE_BUILTIN, NULL },
};

/* _Z5clampDv4_iS_S_ is clamp, of a vector of four 'i'. An atomic's type is its last letter. */
static void demangle(struct site *site)
{
    size_t length;
    const char *name = LLVMGetValueName2(LLVMGetCalledValue(site->result.value), &length);
    const char *types = name + length;
    if (str_starts(name, "_Z")) {
        char *start;
        const size_t claimed = strtoul(name + 2, &start, 10);
        length = MIN(claimed, strlen(start));
        name = start;
        types = name + length;
    }
    site->builtin = xmemdup(name, length);
    if (*types == 'P')
        types += strlen(types) - 1;
    else if (str_starts(types, "Dv") && strchr(types, '_'))
        types = strchr(types, '_') + 1;
    site->type = *types;
}

static uint32_t alignment_attribute(const struct site *site, uint32_t index)
{
    static const char name[] = "align";
    LLVMAttributeRef attribute = LLVMGetCallSiteEnumAttribute(
        site->result.value, index + 1, LLVMGetEnumAttributeKindForName(name, sizeof name - 1));
    return attribute ? LLVMGetEnumAttributeValue(attribute) : 0;
}

/* That of one element, except for vloada_half and vstorea_half. */
static uint32_t vector_alignment(const struct site *site, const struct operand *value)
{
    if (!strstr(site->builtin, "_half"))
        return value->size;
    const uint32_t lanes = value->count == 3 ? 4 : value->count;
    return sizeof(uint16_t) * (strstr(site->builtin, "a_half") ? lanes : 1);
}

static void find_pointers(struct site *site)
{
    struct operand *first = site->operands, *last = &first[site->n_operands - 1];
    switch (site->op) {
    case OP_LOAD:
        site->source = last;
        last->alignment = vector_alignment(site, &site->result);
        break;
    case OP_STORE:
        site->target = last;
        last->alignment = vector_alignment(site, first);
        break;
    case OP_COPY:
        site->source = &first[1];
        first[1].alignment = alignment_attribute(site, 1);
        /* fall through */
    case OP_FILL:
        site->target = first;
        first->alignment = alignment_attribute(site, 0);
        break;
    case OP_ATOMIC:
        site->target = first;
        first->alignment = site->result.size;
        break;
    case OP_LANEWISE:
        site->target = last->is_pointer ? last : NULL;
        break;
    default:
        break;
    }
}

void builtin_decode(struct site *site)
{
    demangle(site);
    for (size_t i = 0; i < ARRAY_SIZE(builtins); i++) {
        if (fnmatch(builtins[i].pattern, site->builtin, 0) == 0) {
            site->op = builtins[i].op;
            site->check = builtins[i].check;
            break;
        }
    }
    if (site->check == arithmetic_check_conversion &&
        (!is_real(site->operands[0].value) || lane_kind(site->result.value) != LLVMIntegerTypeKind))
        site->check = NULL;
    if (site->n_operands > 0)
        find_pointers(site);
}
