/* Instructions as the operators and builtins of OpenCL C that they stand for. */
#include <ctype.h>

#include "lang/spirv/builder.h"

#define SCOPE_SUB_GROUP 3
#define CONVERSIONS "UConvert SConvert FConvert ConvertFToU ConvertFToS ConvertSToF ConvertUToF"
#define SIGNED_OPS                                                                               \
    "SConvert ConvertSToF SDiv SRem SMod SNegate ShiftRightArithmetic SLessThan SLessThanEqual " \
    "SGreaterThan SGreaterThanEqual AtomicSMin AtomicSMax"

static const struct {
    const char *ops, *spelling;
} operators[] = {
    { "IAdd FAdd AccessChain InBoundsAccessChain PtrAccessChain InBoundsPtrAccessChain", "+" },
    { "ISub FSub SNegate FNegate", "-" },
    { "IMul FMul VectorTimesScalar", "*" },
    { "UDiv SDiv FDiv", "/" },
    { "UMod SRem SMod FRem FMod", "%" },
    { "ShiftLeftLogical", "<<" },
    { "ShiftRightLogical ShiftRightArithmetic", ">>" },
    { "BitwiseAnd LogicalAnd", "&" },
    { "BitwiseOr LogicalOr", "|" },
    { "BitwiseXor", "^" },
    { "Not", "~" },
    { "LogicalNot", "!" },
}, comparisons[] = {
    { "LessThanEqual", "<=" }, { "GreaterThanEqual", ">=" }, { "LessThan", "<" },
    { "GreaterThan", ">" },    { "NotEqual", "!=" },         { "Equal", "==" },
}, built_ins[] = {
    { "GlobalInvocationId", "get_global_id" },
    { "LocalInvocationId", "get_local_id" },
    { "WorkgroupId", "get_group_id" },
    { "GlobalSize", "get_global_size" },
    { "WorkgroupSize", "get_local_size" },
    { "EnqueuedWorkgroupSize", "get_enqueued_local_size" },
    { "NumWorkgroups", "get_num_groups" },
    { "GlobalOffset", "get_global_offset" },
    { "GlobalLinearId", "get_global_linear_id" },
    { "LocalInvocationIndex", "get_local_linear_id" },
    { "WorkDim", "get_work_dim" },
    { "SubgroupId", "get_sub_group_id" },
    { "SubgroupLocalInvocationId", "get_sub_group_local_id" },
    { "NumSubgroups NumEnqueuedSubgroups", "get_num_sub_groups" },
}, calls[] = {
    { "ControlBarrier", "barrier" },
    { "MemoryBarrier", "mem_fence" },
    { "GroupAsyncCopy", "async_work_group_copy" },
    { "GroupWaitEvents", "wait_group_events" },
    { "CopyMemory CopyMemorySized", "memcpy" },
    { "BitCount", "popcount" },
    { "SatConvertSToU SatConvertUToS", "convert_sat" },
    { "ImageQuerySize ImageQuerySizeLod", "get_image_dim" },
};

static const char *operator_of(const struct instruction *i)
{
    for (size_t k = 0; k < ARRAY_SIZE(operators); k++)
        if (instruction_is(i, operators[k].ops))
            return operators[k].spelling;
    for (size_t k = 0; i->count == 2 && k < ARRAY_SIZE(comparisons); k++)
        if (str_ends(i->op, comparisons[k].ops))
            return comparisons[k].spelling;
    return NULL;
}

/* The function that gives what a load reads; NULL if that is no built-in variable. */
static const char *built_in_read_by(const struct instruction *load)
{
    const struct instruction *decoration =
        instruction_is(load, "Load")
            ? instruction_decoration(pointer_root(instruction_operand(load, 0)), "BuiltIn")
            : NULL;
    for (size_t k = 0; decoration && k < ARRAY_SIZE(built_ins); k++)
        if (str_has_word(built_ins[k].ops, instruction_word(decoration, 2)))
            return built_ins[k].spelling;
    return decoration ? "get_sub_group_size" : NULL;
}

bool builder_passes_over(const struct instruction *i)
{
    if (!built_in_read_by(i))
        return false;
    FOR_USES_OF (u, i)
        if (!use_is_note(u) && !instruction_is(u->by, "CompositeExtract"))
            return false;
    return true;
}

/* GroupIAdd is group_i_add, after the prefix. */
static char *in_lower_case(const char *prefix, const char *op)
{
    struct buf name = { 0 };
    buf_adds(&name, prefix);
    for (const char *at = op; *at; at++)
        buf_addf(&name, "%s%c",
                 at > op && isupper((unsigned char)*at) && islower((unsigned char)at[-1]) ? "_"
                                                                                          : "",
                 tolower((unsigned char)*at));
    return buf_take(&name);
}

static char *imported_name(const struct instruction *function)
{
    AUTO_FREE char *name =
        spirv_unquote(instruction_word(instruction_decoration(function, "LinkageAttributes"), 2));
    char *start = name;
    const size_t length = str_starts(name, "_Z") ? strtoul(name + 2, &start, 10) : SIZE_MAX;
    return xmemdup(start, strnlen(start, length));
}

static char *image_call(const struct builder *b, const char *name, const struct instruction *type)
{
    return xasprintf("%s%s", name,
                     scalar_is_float(builder_type(b, type, true)->number.scalar) ? "f" : "i");
}

static char *builtin_of(const struct builder *b, const struct instruction *i)
{
    const bool is_of_sub_group = constant_number(instruction_operand(i, 0)) == SCOPE_SUB_GROUP;
    if (instruction_is(i, "ControlBarrier") && is_of_sub_group)
        return xstrdup("sub_group_barrier");
    for (size_t k = 0; k < ARRAY_SIZE(calls); k++)
        if (instruction_is(i, calls[k].ops))
            return xstrdup(calls[k].spelling);
    const char *name = instruction_word(i, 1);
    if (instruction_is(i, "ExtInst"))
        return xstrdup(name + (str_starts(name, "s_") || str_starts(name, "u_") ? 2 : 0));
    if (instruction_is(i, "FunctionCall"))
        return imported_name(i->named[0]);
    if (instruction_is(i, "Bitcast"))
        return xasprintf("as_%s", builder_type(b, i->type, false)->spelling);
    if (instruction_is(i, CONVERSIONS))
        return xasprintf("convert_%s%s", builder_type(b, i->type, false)->spelling,
                         instruction_decoration(i, "SaturatedConversion") ? "_sat" : "");
    if (instruction_is(i, "ImageRead ImageSampleExplicitLod"))
        return image_call(b, "read_image", i->type);
    if (instruction_is(i, "ImageWrite") && instruction_operand(i, 2))
        return image_call(b, "write_image", i->named[2]->type);
    if (str_starts(i->op, "Group"))
        return in_lower_case(is_of_sub_group ? "sub_" : "work_", i->op);
    if (str_starts(i->op, "Subgroup"))
        return in_lower_case("sub_group_", i->op + strlen("Subgroup"));
    return in_lower_case("", i->op);
}

static bool has_body(const struct instruction *function)
{
    return function && function->end[-1].block;
}

static enum node_kind kind_of(const struct instruction *i)
{
    struct value_type number;
    if (operator_of(i))
        return i->count == 1 && !instruction_is(i->type, "TypePointer") ? NODE_UNARY : NODE_BINARY;
    if (instruction_is(i, CONVERSIONS))
        return instruction_decoration(i, "SaturatedConversion") ||
                       instruction_decoration(i, "FPRoundingMode")
                   ? NODE_CALL
                   : NODE_CAST;
    if (instruction_is(i, "Bitcast") && !type_number(i->type, &number))
        return NODE_OTHER;
    if (str_starts(i->op, "Composite") || strstr(i->op, "Ptr") ||
        instruction_is(i, "Phi Undef CopyObject SampledImage LifetimeStart LifetimeStop "
                          "VectorExtractDynamic VectorInsertDynamic"))
        return NODE_OTHER;
    return instruction_is(i, "Select")          ? NODE_CONDITIONAL
           : instruction_is(i, "VectorShuffle") ? NODE_SWIZZLE
                                                : NODE_CALL;
}

static void add_name(struct builder *b, struct node *parent, const struct instruction *value,
                     const struct instruction *user, const struct type *type)
{
    const struct node *n = builder_open(b, parent, NODE_NAME, user, type);
    b->refers_to[n - b->tree.nodes] = value;
}

static struct node *open_operator(struct builder *b, struct node *parent, enum node_kind kind,
                                  const struct instruction *i, const struct type *type,
                                  const char *op)
{
    struct node *n = builder_open(b, parent, kind, i, type);
    n->op = op;
    return n;
}

void builder_add_value(struct builder *b, struct node *parent, const struct instruction *value,
                       const struct instruction *user, bool is_signed)
{
    const struct type *type = builder_type(b, value->type, is_signed);
    if (instruction_is(value, "Variable")) {
        struct node *address = open_operator(b, parent, NODE_UNARY, user, type, "&");
        add_name(b, address, value, user, builder_variable_type(b, value));
        builder_close(b, address);
    } else if (!value->function) {
        builder_open(b, parent, NODE_LITERAL, user, type)->name = instruction_word(value, 0);
    } else if (MADE(b, value)->is_operand) {
        builder_add_work(b, parent, value, is_signed);
    } else {
        add_name(b, parent, value, user, type);
    }
}

/* What a load or a store reaches. */
static void add_place(struct builder *b, struct node *parent, const struct instruction *i,
                      const struct type *type)
{
    if (instruction_is(i->named[0], "Variable")) {
        add_name(b, parent, i->named[0], i, type);
        return;
    }
    struct node *n = open_operator(b, parent, NODE_UNARY, i, type, "*");
    builder_add_value(b, n, i->named[0], i, false);
    builder_close(b, n);
}

static void add_store(struct builder *b, struct node *parent, const struct instruction *i)
{
    const struct type *type = builder_type(b, i->named[1]->type, false);
    struct node *n = open_operator(b, parent, NODE_ASSIGN, i, type, "=");
    add_place(b, n, i, type);
    builder_add_value(b, n, i->named[1], i, false);
    builder_close(b, n);
}

static void add_built_in(struct builder *b, struct node *parent, const struct instruction *i,
                         const struct instruction *load, const struct type *type)
{
    const struct instruction *pointer = load->named[0];
    const struct instruction *index = instruction_operand(pointer, pointer->count - 1);
    struct node *n = builder_open(b, parent, NODE_CALL, i, type);
    n->name = built_in_read_by(load);
    builder_open(b, n, NODE_LITERAL, i, type)->name =
        i != load ? instruction_word(i, 1) : instruction_word(index, 0);
    builder_close(b, n);
}

void builder_add_work(struct builder *b, struct node *parent, const struct instruction *i,
                      bool is_signed)
{
    const struct type *type = builder_type(b, i->type, is_signed);
    const struct instruction *first = instruction_operand(i, 0);
    if (built_in_read_by(i) || (instruction_is(i, "CompositeExtract") && built_in_read_by(first))) {
        add_built_in(b, parent, i, built_in_read_by(i) ? i : first, type);
    } else if (instruction_is(i, "Load")) {
        add_place(b, parent, i, type);
    } else if (instruction_is(i, "Store")) {
        add_store(b, parent, i);
    } else {
        struct node *n = open_operator(b, parent, kind_of(i), i, type, operator_of(i) ?: "");
        if (instruction_is(i, "FunctionCall") && has_body(first))
            b->refers_to[n - b->tree.nodes] = first;
        else if (n->kind == NODE_CALL)
            n->name = builder_keep(b, builtin_of(b, i));
        const bool takes_signs =
            instruction_is(i, SIGNED_OPS) || str_starts(instruction_word(i, 1), "s_");
        for (uint32_t k = 0; k < i->count; k++)
            if (i->named[k] && i->named[k]->type && !instruction_is(i->named[k], "Function"))
                builder_add_value(b, n, i->named[k], i, takes_signs);
        n->kind = n->child || n->kind == NODE_CALL ? n->kind : NODE_OTHER;
        builder_close(b, n);
    }
}
