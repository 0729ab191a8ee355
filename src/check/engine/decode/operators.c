#include "check/engine/decode/operators.h"

#include "check/engine/convert.h"
#include "check/engine/decode/constants.h"
#include "check/engine/integer.h"
#include "check/engine/moves.h"
#include "check/engine/pointers.h"
#include "check/engine/real.h"
#include "check/engine/real_ops.h"
#include "check/engine/wide.h"

void emit_lanes(struct decoder *d, op_fn *run, struct operand type, int32_t to, int32_t a,
                int32_t b, struct op pattern)
{
    for (uint8_t i = 0; i < type.lanes; i++) {
        struct op *op = emit(d, run);
        op->to = to + LANE * i;
        op->a = a + LANE * i;
        op->b = b + LANE * i;
        op->width = type.width;
        op->lanes = type.lanes;
        op->lane = i;
        op->variant = pattern.variant;
        op->number = pattern.number;
        op->x.mask = pattern.x.mask ? pattern.x.mask : width_mask(type.width);
    }
}

static struct operand type_of(const struct decoder *d, LLVMValueRef value)
{
    return operand_of_type(d, LLVMTypeOf(value));
}

/* With the instruction's own one or two operands. */
static void emit_for(struct decoder *d, const struct value *v, op_fn *run, struct operand type,
                     struct op pattern)
{
    const int32_t a = slot_of(d, LLVMGetOperand(v->ref, 0));
    const int32_t b = LLVMGetNumOperands(v->ref) > 1 ? slot_of(d, LLVMGetOperand(v->ref, 1)) : a;
    emit_lanes(d, run, type, v->slot, a, b, pattern);
}

static void emit_wide(struct decoder *d, const struct value *v, uint32_t operation, bool is_signed,
                      uint8_t width, uint32_t relations)
{
    emit_for(d, v, op_wide, (struct operand){ .lanes = 1, .width = width },
             (struct op){ .number = operation, .variant = is_signed, .x.mask = relations });
}

static bool decode_integer(struct decoder *d, const struct value *v, LLVMOpcode opcode)
{
    static const struct {
        LLVMOpcode opcode;
        enum arithmetic arithmetic;
        bool is_signed;
    } rows[] = {
        { LLVMAdd, INTEGER_ADD, false },         { LLVMSub, INTEGER_SUBTRACT, false },
        { LLVMMul, INTEGER_MULTIPLY, false },    { LLVMUDiv, INTEGER_DIVIDE, false },
        { LLVMSDiv, INTEGER_DIVIDE, true },      { LLVMURem, INTEGER_REMAINDER, false },
        { LLVMSRem, INTEGER_REMAINDER, true },   { LLVMAnd, INTEGER_AND, false },
        { LLVMOr, INTEGER_OR, false },           { LLVMXor, INTEGER_XOR, false },
        { LLVMShl, INTEGER_SHIFT_LEFT, false },  { LLVMLShr, INTEGER_SHIFT_RIGHT, false },
        { LLVMAShr, INTEGER_SHIFT_RIGHT, true },
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        if (rows[i].opcode != opcode)
            continue;
        const bool is_signed =
            rows[i].arithmetic <= INTEGER_MULTIPLY ? ir_must_not_wrap(v->ref) : rows[i].is_signed;
        if (type_is_wide(LLVMTypeOf(v->ref)))
            emit_wide(d, v, rows[i].arithmetic, is_signed, 64, 0);
        else
            emit_for(d, v, integer_op(rows[i].arithmetic, is_signed), type_of(d, v->ref),
                     (struct op){ .variant = is_signed });
        return true;
    }
    return false;
}

static bool decode_real(struct decoder *d, const struct value *v, LLVMOpcode opcode)
{
    const struct operand type = type_of(d, v->ref);
    op_fn *run = opcode == LLVMFAdd   ? real_op_add(type.width)
                 : opcode == LLVMFSub ? real_op_subtract(type.width)
                 : opcode == LLVMFMul ? real_op_multiply(type.width)
                 : opcode == LLVMFDiv ? op_real_divide
                 : opcode == LLVMFNeg ? op_real_negate
                                      : NULL;
    /* Some compilers fuse across statements, which C does not allow, unless they are told not to.
     */
    if (run)
        emit_for(d, v, run, type,
                 (struct op){ .variant = !d->honours_pragma || ir_may_contract(v->ref) });
    return run != NULL;
}

static void decode_integer_comparison(struct decoder *d, const struct value *v)
{
    static const uint32_t orders[] = { IS_GREATER, IS_GREATER | IS_EQUAL, IS_LESS,
                                       IS_LESS | IS_EQUAL };
    const LLVMIntPredicate predicate = LLVMGetICmpPredicate(v->ref);
    const uint32_t relations = predicate == LLVMIntEQ   ? IS_EQUAL
                               : predicate == LLVMIntNE ? IS_LESS | IS_GREATER
                                                        : orders[(predicate - LLVMIntUGT) % 4];
    const struct operand type = type_of(d, LLVMGetOperand(v->ref, 0));
    const bool is_signed = predicate >= LLVMIntSGT;
    if (type_is_wide(LLVMTypeOf(LLVMGetOperand(v->ref, 0))))
        emit_wide(d, v, WIDE_COMPARE, is_signed, 64, relations);
    else
        emit_for(d, v, type.is_pointer ? op_pointer_compare : op_integer_compare, type,
                 (struct op){ .variant = is_signed, .number = relations });
}

static void decode_bit_cast(struct decoder *d, const struct value *v, struct operand from,
                            struct operand to)
{
    const int32_t a = slot_of(d, LLVMGetOperand(v->ref, 0));
    if (from.width == to.width) {
        emit_move(d, v->slot, a, to.lanes);
        return;
    }
    struct op *op = emit(d, op_regroup);
    op->to = v->slot;
    op->a = a;
    op->width = to.width;
    op->lanes = to.lanes;
    op->number = from.width;
}

static void decode_cast(struct decoder *d, const struct value *v, LLVMOpcode opcode)
{
    LLVMValueRef operand = LLVMGetOperand(v->ref, 0);
    const struct operand from = type_of(d, operand), to = type_of(d, v->ref);
    const bool is_signed = opcode == LLVMSExt || opcode == LLVMFPToSI || opcode == LLVMSIToFP;
    const struct op pattern = { .variant = is_signed, .number = from.width };
    const enum address_space space =
        to.is_pointer ? space_of_pointer(LLVMTypeOf(v->ref)) : SPACE_GENERIC;
    if (opcode == LLVMBitCast || (opcode == LLVMAddrSpaceCast && space == SPACE_GENERIC))
        decode_bit_cast(d, v, from, to);
    else if (opcode == LLVMAddrSpaceCast)
        emit_for(d, v, op_narrow_space, to, (struct op){ .number = space });
    else if (type_is_wide(LLVMTypeOf(v->ref)))
        emit_wide(d, v, from.is_real ? WIDE_FROM_REAL : WIDE_EXTEND, is_signed, from.width, 0);
    else if (type_is_wide(LLVMTypeOf(operand)) && to.is_real)
        emit_wide(d, v, WIDE_TO_REAL, is_signed, to.width, 0);
    else
        emit_for(d, v,
                 opcode == LLVMPtrToInt   ? op_pointer_to_number
                 : opcode == LLVMIntToPtr ? op_number_to_pointer
                 : from.is_real           ? (to.is_real ? op_convert_real : op_convert_to_integer)
                 : to.is_real             ? op_convert_to_real
                                          : op_integer_resize,
                 to, pattern);
}

static void decode_select(struct decoder *d, const struct value *v)
{
    const struct operand type = type_of(d, v->ref);
    const bool is_scalar = type_of(d, LLVMGetOperand(v->ref, 0)).lanes == 1;
    const int32_t condition = slot_of(d, LLVMGetOperand(v->ref, 0));
    const int32_t yes = slot_of(d, LLVMGetOperand(v->ref, 1)),
                  no = slot_of(d, LLVMGetOperand(v->ref, 2));
    emit_lanes(d, op_select, type, v->slot, yes, no,
               (struct op){ .variant = type.is_real, .number = is_scalar });
    for (uint32_t i = 0; i < type.lanes; i++)
        d->program->ops[d->program->n_ops - type.lanes + i].c =
            condition + (is_scalar ? 0 : LANE * (int32_t)i);
}

static void decode_lane(struct decoder *d, const struct value *v, bool inserts)
{
    LLVMValueRef vector = LLVMGetOperand(v->ref, 0),
                 index = LLVMGetOperand(v->ref, inserts ? 2 : 1);
    const uint32_t lanes = type_of(d, vector).lanes;
    const int32_t all = slot_of(d, vector),
                  one = inserts ? slot_of(d, LLVMGetOperand(v->ref, 1)) : 0;
    const uint64_t fixed = LLVMIsAConstantInt(index) ? LLVMConstIntGetZExtValue(index) : UINT64_MAX;
    if (inserts)
        emit_move(d, v->slot, all, lanes);
    /* Clang names the fourth lane of a 3-vector itself, for .hi and .odd. */
    if (fixed == 3 && lanes == 3) {
        if (!inserts)
            emit_move(d, v->slot, slot_of_nothing(d), 1);
        return;
    }
    if (fixed < lanes) {
        emit_move(d, v->slot + (inserts ? LANE * (int32_t)fixed : 0),
                  inserts ? one : all + LANE * (int32_t)fixed, 1);
        return;
    }
    const int32_t chosen = slot_of(d, index);
    struct op *op = emit(d, inserts ? op_insert : op_extract);
    op->to = v->slot;
    op->a = inserts ? one : all;
    op->b = chosen;
    op->lanes = (uint8_t)lanes;
    op->number = type_of(d, index).width;
}

static void decode_shuffle(struct decoder *d, const struct value *v)
{
    const int32_t count = type_of(d, LLVMGetOperand(v->ref, 0)).lanes;
    const int32_t a = slot_of(d, LLVMGetOperand(v->ref, 0)),
                  b = slot_of(d, LLVMGetOperand(v->ref, 1));
    for (uint32_t i = 0; i < LLVMGetNumMaskElements(v->ref); i++) {
        const int32_t lane = LLVMGetMaskValue(v->ref, i);
        emit_move(d, v->slot + LANE * (int32_t)i,
                  lane < 0       ? slot_of_nothing(d)
                  : lane < count ? a + LANE * lane
                                 : b + LANE * (lane - count),
                  1);
    }
}

bool decode_operator(struct decoder *d, const struct value *v)
{
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(v->ref);
    if (LLVMIsACastInst(v->ref))
        decode_cast(d, v, opcode);
    else if (opcode == LLVMICmp)
        decode_integer_comparison(d, v);
    else if (opcode == LLVMFCmp) /* LLVM numbers its predicates by the same four bits */
        emit_for(d, v, op_real_compare, type_of(d, LLVMGetOperand(v->ref, 0)),
                 (struct op){ .variant = (uint8_t)LLVMGetFCmpPredicate(v->ref) });
    else if (opcode == LLVMSelect)
        decode_select(d, v);
    else if (opcode == LLVMExtractElement || opcode == LLVMInsertElement)
        decode_lane(d, v, opcode == LLVMInsertElement);
    else if (opcode == LLVMShuffleVector)
        decode_shuffle(d, v);
    else
        return decode_integer(d, v, opcode) || decode_real(d, v, opcode);
    return true;
}
