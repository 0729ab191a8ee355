#include "check/plugin/program.h"

#include "base/str.h"
#include "check/plugin/address.h"
#include "check/plugin/arithmetic.h"
#include "check/plugin/builtins.h"
#include "check/plugin/loops.h"
#include "check/plugin/rounding.h"

/* Most constants share these, which are as long as the widest vector. */
static const shadow all_defined[16 * sizeof(double)];

static struct operand describe(LLVMValueRef value)
{
    const struct lanes shape = shim_shape(value);
    struct operand operand = { .value = value, .size = shape.size, .count = shape.count };
    LLVMTypeRef type = LLVMTypeOf(value);
    operand.is_pointer = LLVMGetTypeKind(type) == LLVMPointerTypeKind;
    if (operand.is_pointer)
        operand.space = LLVMGetPointerAddressSpace(type) % (SPACE_LOCAL + 1);
    return operand;
}

/* NULL unless the instruction calls a function that has a body. */
static LLVMValueRef defined_callee(LLVMValueRef instruction)
{
    if (!LLVMIsACallInst(instruction))
        return NULL;
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(instruction));
    return callee && !LLVMIsDeclaration(callee) ? callee : NULL;
}

struct functions {
    LLVMValueRef *items;
    size_t count;
};

static void functions_add(struct functions *list, LLVMValueRef function)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == function)
            return;
    *PUSH(list->items, list->count) = function;
}

static struct site *add_site(struct program *program, LLVMValueRef value)
{
    struct site *site = PUSH(program->sites, program->n_sites);
    site->result = describe(value);
    site->result.slot = program->n_slots;
    program->n_slots += operand_bytes(&site->result);
    return site;
}

static void add_function(struct program *program, LLVMValueRef function, struct functions *list)
{
    for (LLVMValueRef p = LLVMGetFirstParam(function); p; p = LLVMGetNextParam(p))
        add_site(program, p)->op = OP_PARAMETER;

    struct place place = { LLVMGetDebugLocLine(function), 0 };
    for (LLVMBasicBlockRef b = LLVMGetFirstBasicBlock(function); b; b = LLVMGetNextBasicBlock(b)) {
        for (LLVMValueRef i = LLVMGetFirstInstruction(b); i; i = LLVMGetNextInstruction(i)) {
            struct site *site = add_site(program, i);
            site->starts_block = !LLVMGetPreviousInstruction(i);
            site->located = LLVMGetDebugLocLine(i) != 0;
            if (site->located)
                place = (struct place){ LLVMGetDebugLocLine(i), LLVMGetDebugLocColumn(i) };
            site->place = place;
            if (defined_callee(i))
                functions_add(list, defined_callee(i));
        }
    }
}

/*
 * Clang writes `undef` for lanes that it fills in later, and `poison` for an operation on constants
 * that has no result, or for the unused half of a shuffle.
 */
static shadow shadow_of_constant(const struct site *site, uint32_t index, LLVMValueRef constant)
{
    if (LLVMIsPoison(constant))
        return shadow_make(site->opcode == LLVMShuffleVector ? SHADOW_READ : SHADOW_FOLDED, index);
    return LLVMIsUndef(constant) ? shadow_make(SHADOW_UNSET, 0) : 0;
}

static void decode_constant(struct site *site, uint32_t index, struct operand *operand)
{
    LLVMValueRef value = operand->value;
    const bool is_mixed = LLVMIsAConstantVector(value);
    const bool is_address = operand->is_pointer && !LLVMIsNull(value) && !LLVMIsUndef(value);
    const size_t bytes = operand_bytes(operand);
    if (!is_mixed && !is_address && !LLVMIsUndef(value) && bytes <= ARRAY_SIZE(all_defined)) {
        operand->fixed = all_defined;
        return;
    }

    shadow *fixed = xcalloc(bytes + 1, sizeof *fixed);
    for (uint32_t i = 0; i < operand->count; i++) {
        const shadow s =
            is_address
                ? shadow_pointer(operand->space, 0)
                : shadow_of_constant(site, index, is_mixed ? LLVMGetOperand(value, i) : value);
        shadow_fill(fixed + (size_t)i * operand->size, operand->size, s);
    }
    operand->fixed = fixed;
    site->has_folded |= operand->count == 1 && shadow_kind(fixed[0]) == SHADOW_FOLDED &&
                        site->opcode != LLVMPHI && site->opcode != LLVMSelect;
}

static void decode_operands(const struct program *program, struct site *site)
{
    LLVMValueRef instruction = site->result.value;
    if (site->opcode == LLVMCall)
        site->n_operands = LLVMGetNumArgOperands(instruction);
    else if (site->opcode == LLVMBr)
        site->n_operands = LLVMIsConditional(instruction);
    else
        site->n_operands = site->opcode == LLVMSwitch ? 1 : LLVMGetNumOperands(instruction);

    site->operands = xcalloc(site->n_operands + 1, sizeof *site->operands);
    for (uint32_t i = 0; i < site->n_operands; i++) {
        LLVMValueRef value = LLVMGetOperand(instruction, i);
        const struct site *producer = LLVMIsConstant(value) ? NULL : program_find(program, value);
        site->operands[i] = producer ? producer->result : describe(value);
        if (!producer)
            decode_constant(site, site_index(program, site), &site->operands[i]);
    }
}

static enum op op_of(LLVMOpcode opcode)
{
    switch (opcode) {
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
        return OP_BITWISE;
    case LLVMShl:
    case LLVMLShr:
        return OP_SHIFT;
    case LLVMTrunc:
    case LLVMZExt:
        return OP_RESIZE;
    case LLVMBitCast:
    case LLVMFreeze:
        return OP_BITCAST;
    case LLVMSelect:
        return OP_SELECT;
    case LLVMExtractElement:
        return OP_EXTRACT;
    case LLVMInsertElement:
        return OP_INSERT;
    case LLVMShuffleVector:
        return OP_SHUFFLE;
    case LLVMExtractValue:
    case LLVMInsertValue:
        return OP_REDUCE;
    case LLVMPHI:
        return OP_PHI;
    case LLVMGetElementPtr:
        return OP_INDEX;
    case LLVMAlloca:
        return OP_ALLOCA;
    case LLVMLoad:
        return OP_LOAD;
    case LLVMStore:
        return OP_STORE;
    case LLVMBr:
    case LLVMSwitch:
        return OP_BRANCH;
    case LLVMRet:
        return OP_RETURN;
    default:
        return OP_LANEWISE;
    }
}

static void decode_load(struct site *site)
{
    LLVMValueRef load = site->result.value, pointer = site->operands[0].value;
    site->source = &site->operands[0];
    site->operands[0].alignment = LLVMGetAlignment(load);
    site->is_volatile = LLVMGetVolatile(load);
    site->reads_variable = LLVMIsAAllocaInst(pointer) && LLVMGetFirstUse(load);

    size_t length;
    site->reads_return =
        LLVMIsAAllocaInst(pointer) && str_eq(LLVMGetValueName2(pointer, &length), "retval");
}

static void decode_call(const struct program *program, struct site *site)
{
    LLVMValueRef callee = defined_callee(site->result.value);
    if (callee) {
        LLVMValueRef entry = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(callee));
        site->op = OP_CALL;
        site->callee = program_find(program, entry) - LLVMCountParams(callee);
        return;
    }
    builtin_decode(site);
    if (site->op == OP_DECLARE) {
        site->declared = shim_declaration(site->result.value);
        LLVMValueRef storage = site->declared.storage;
        site->storage = storage ? program_find(program, storage) : NULL;
        site->located = false;
    }
}

static void decode_instruction(struct program *program, struct site *site,
                               const struct request *request)
{
    site->opcode = LLVMGetInstructionOpcode(site->result.value);
    site->op = op_of(site->opcode);
    decode_operands(program, site);
    if (site->opcode == LLVMCall) {
        decode_call(program, site);
    } else if (site->opcode == LLVMLoad) {
        decode_load(site);
    } else if (site->opcode == LLVMStore) {
        site->target = &site->operands[1];
        site->operands[1].alignment = LLVMGetAlignment(site->result.value);
    }
    if (!site->check)
        site->check = address_check_for(site);
    if (!site->check)
        site->check = arithmetic_check_for(site, request);
    site->inexact = rounding_for(site);
    site->folds_address = address_is_folded(site);
    program->folds_addresses |= site->folds_address;
}

void program_decode(struct program *program, LLVMValueRef kernel, const struct request *request)
{
    *program = (struct program){ .kernel = kernel };
    struct functions functions = { 0 };
    functions_add(&functions, kernel);
    for (size_t i = 0; i < functions.count; i++)
        add_function(program, functions.items[i], &functions);
    free(functions.items);

    program->by_value = xcalloc(program->n_sites, sizeof(struct site *));
    for (size_t i = 0; i < program->n_sites; i++)
        program->by_value[i] = &program->sites[i];
    qsort(program->by_value, program->n_sites, sizeof(struct site *), site_compare_values);

    for (size_t i = 0; i < program->n_sites; i++)
        if (program->sites[i].op != OP_PARAMETER)
            decode_instruction(program, &program->sites[i], request);
    loops_find(program);
}

void program_clear(struct program *program)
{
    for (size_t i = 0; i < program->n_sites; i++) {
        struct site *site = &program->sites[i];
        for (uint32_t k = 0; k < site->n_operands; k++)
            if (site->operands[k].fixed != all_defined)
                free((void *)site->operands[k].fixed);
        free(site->operands);
        free(site->builtin);
        free(site->sample);
    }
    free(program->sites);
    free(program->by_value);
}
