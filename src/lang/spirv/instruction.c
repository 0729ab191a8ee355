/* Questions about one instruction. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "lang/spirv/module.h"

#define POINTER_STEPS                                                                \
    "AccessChain InBoundsAccessChain PtrAccessChain InBoundsPtrAccessChain Bitcast " \
    "PtrCastToGeneric"
#define FIRST_INTERFACE 3

bool instruction_is(const struct instruction *i, const char *ops)
{
    return i && *i->op && str_has_word(ops, i->op);
}

const char *instruction_word(const struct instruction *i, uint32_t operand)
{
    return i && operand < i->count ? i->words[operand] : "";
}

const struct instruction *instruction_operand(const struct instruction *i, uint32_t operand)
{
    return i && operand < i->count ? i->named[operand] : NULL;
}

uint32_t instruction_token(const struct instruction *i, uint32_t operand)
{
    return i->last + 1 - i->count + operand;
}

uint32_t instruction_size(const struct instruction *i)
{
    return i->last + 1 - i->first;
}

static const struct instruction *own_decoration(const struct instruction *i, const char *name)
{
    /* Decorations come before all other uses but names. */
    for (const struct use *u = i ? i->uses : NULL; u && u < i->uses + i->n_uses && !u->by->function;
         u++)
        if (u->operand == 0 && str_eq(u->by->op, "Decorate") &&
            str_eq(instruction_word(u->by, 1), name))
            return u->by;
    return NULL;
}

const struct instruction *instruction_decoration(const struct instruction *i, const char *name)
{
    const struct instruction *found = own_decoration(i, name);
    for (uint32_t k = 0; i && !found && k < i->n_uses && !i->uses[k].by->function; k++)
        if (str_eq(i->uses[k].by->op, "GroupDecorate"))
            found = own_decoration(instruction_operand(i->uses[k].by, 0), name);
    return found;
}

bool use_is_note(const struct use *u)
{
    if (u->by->function || u->operand == AS_TYPE)
        return false;
    if (instruction_is(u->by, "EntryPoint"))
        return u->operand >= FIRST_INTERFACE;
    if (instruction_is(u->by, "GroupDecorate"))
        return u->operand > 0;
    return u->operand == 0 &&
           instruction_is(u->by, "Name MemberName Decorate DecorateId DecorateString "
                                 "MemberDecorate ExecutionMode ExecutionModeId");
}

bool instruction_is_debug(const struct instruction *i)
{
    const struct instruction *set = instruction_is(i, "ExtInst") ? instruction_operand(i, 0) : i;
    if (instruction_is(set, "ExtInstImport"))
        return strcasestr(instruction_word(set, 0), "debug");
    return instruction_is(i, "Name MemberName String Line NoLine Source SourceContinued "
                             "SourceExtension ModuleProcessed");
}

bool instruction_exports_function(const struct instruction *i)
{
    return instruction_is(i, "Decorate") && str_eq(instruction_word(i, 1), "LinkageAttributes") &&
           !str_eq(instruction_word(i, 3), "Import") &&
           instruction_is(instruction_operand(i, 0), "Function");
}

const struct instruction *function_entry(const struct instruction *function)
{
    FOR_USES_OF (u, function)
        if (instruction_is(u->by, "EntryPoint") && u->operand == 1)
            return u->by;
    return NULL;
}

const struct instruction *pointer_root(const struct instruction *pointer)
{
    while (instruction_is(pointer, POINTER_STEPS) && instruction_operand(pointer, 0) &&
           instruction_operand(pointer, 0) < pointer)
        pointer = instruction_operand(pointer, 0);
    return pointer;
}

char *instruction_name(const struct instruction *i)
{
    AUTO_FREE char *given = NULL;
    FOR_USES_OF (u, i)
        if (!given && instruction_is(u->by, "Name"))
            given = spirv_unquote(instruction_word(u->by, 1));
    const char *word = given && *given ? given : i->id + 1;
    char *name = isdigit((unsigned char)*word) && instruction_is(i, "FunctionParameter")
                     ? xasprintf("arg%td", i - i->function - 1)
                     : xstrdup(word);
    for (char *at = name; *at; at++)
        *at = isalnum((unsigned char)*at) ? *at : '_';
    return name;
}

bool type_number(const struct instruction *type, struct value_type *ret)
{
    const bool is_vector = instruction_is(type, "TypeVector");
    const struct instruction *lane = is_vector ? instruction_operand(type, 0) : type;
    const char *lanes = is_vector ? instruction_word(type, 1) : "1";
    const uint64_t bits = strtoull(instruction_word(lane, 0), NULL, 0);
    if (!instruction_is(lane, "TypeInt TypeFloat") || !str_has_word("1 2 3 4 8 16", lanes))
        return false;
    for (enum scalar s = SCALAR_CHAR; s <= SCALAR_DOUBLE; s++) {
        *ret = (struct value_type){ s, (uint32_t)strtoul(lanes, NULL, 10) };
        if (8 * scalar_size(s) == bits && !scalar_is_signed(s) &&
            scalar_is_float(s) == instruction_is(lane, "TypeFloat"))
            return true;
    }
    return false;
}

uint64_t constant_number(const struct instruction *i)
{
    return instruction_is(i, "Constant SpecConstant") ? strtoull(instruction_word(i, 0), NULL, 0)
                                                      : 0;
}

void spirv_write_number(enum scalar s, const uint8_t *bytes, struct buf *out)
{
    const uint64_t bits = scalar_bits(s, bytes);
    const double x = scalar_is_float(s) ? scalar_real(s, bytes) : 0;
    const int fraction = s == SCALAR_HALF ? 10 : s == SCALAR_FLOAT ? 23 : 52;
    const int width = 8 * (int)scalar_size(s), digits = (fraction + 3) / 4;
    if (!scalar_is_float(s))
        buf_addf(out, "%" PRIu64, bits);
    else if (x == rint(x) && fabs(x) < 1e9)
        buf_addf(out, "%.0f", x);
    else if (isfinite(x))
        buf_addf(out, "%a", x);
    else /* as the first exponent that is too large */
        buf_addf(out, "%s0x1.%0*" PRIx64 "p+%d", bits >> (width - 1) ? "-" : "", digits,
                 (bits & ((UINT64_C(1) << fraction) - 1)) << (4 * digits - fraction),
                 1 << (width - fraction - 2));
}
