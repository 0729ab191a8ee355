#include "check/engine/decode/promises.h"

#include "base/str.h"
#include "check/engine/decode/constants.h"
#include "check/engine/decode/module.h"
#include "check/engine/decode/operators.h"
#include "check/engine/integer.h"
#include "check/engine/promises.h"

static uint32_t freedom_of(LLVMValueRef instruction)
{
    const struct fast_math m = ir_fast_math(instruction);
    return (m.not_nan || m.not_infinite ? FLOAT_FINITE : 0) | (m.no_sign ? FLOAT_NO_SIGN : 0) |
           (m.unsafe ? FLOAT_UNSAFE | FLOAT_FLUSHES | FLOAT_NO_SIGN | FLOAT_ROUGH_MAD : 0);
}

void promises_enter(struct decoder *d, const struct value *v)
{
    const uint32_t freedom = d->source->is_module ? freedom_of(v->ref) : 0;
    if (freedom)
        emit(d, op_allow)->number = freedom;
    d->program->regroups |= (freedom & FLOAT_UNSAFE) != 0;
}

static void follow(struct decoder *d, const struct value *v, op_fn *run, uint32_t number,
                   uint32_t variant)
{
    LLVMValueRef a = LLVMGetOperand(v->ref, 0);
    LLVMValueRef b = LLVMGetOperand(v->ref, (uint32_t)LLVMGetNumOperands(v->ref) - 1);
    if (!type_is_wide(LLVMTypeOf(a)))
        emit_lanes(d, run, operand_of_type(d, LLVMTypeOf(a)), v->slot, slot_of(d, a), slot_of(d, b),
                   (struct op){ .number = number, .variant = (uint8_t)variant });
}

static void follow_integer(struct decoder *d, const struct value *v, LLVMOpcode opcode)
{
    const bool wraps = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul;
    if (opcode == LLVMShl)
        follow(d, v, op_check_shift, INTEGER_SHIFT_LEFT,
               (ir_must_not_wrap(v->ref) ? PROMISES_NO_WRAP : 0) |
                   (ir_must_not_carry(v->ref) ? PROMISES_NO_CARRY : 0));
    else if (opcode == LLVMLShr || opcode == LLVMAShr)
        follow(d, v, op_check_shift, INTEGER_SHIFT_RIGHT, 0);
    else if (opcode == LLVMUDiv || opcode == LLVMURem || opcode == LLVMSDiv || opcode == LLVMSRem)
        follow(d, v, op_check_divisor, 0, opcode == LLVMSDiv || opcode == LLVMSRem);
    else if (wraps && ir_must_not_carry(v->ref)) /* the operation itself minds its sign */
        follow(d, v, op_check_wrap,
               opcode == LLVMAdd   ? INTEGER_ADD
               : opcode == LLVMSub ? INTEGER_SUBTRACT
                                   : INTEGER_MULTIPLY,
               PROMISES_NO_CARRY);
}

void promises_leave(struct decoder *d, const struct value *v)
{
    if (!d->source->is_module)
        return;
    const struct fast_math m = ir_fast_math(v->ref);
    const bool is_operator =
        LLVMIsABinaryOperator(v->ref) || LLVMIsAUnaryOperator(v->ref) || LLVMIsAFCmpInst(v->ref);
    if (freedom_of(v->ref))
        emit(d, op_allow);
    if (is_operator && (m.not_nan || m.not_infinite))
        follow(d, v, op_check_finite, LLVMIsAFCmpInst(v->ref) != NULL,
               (m.not_nan ? PROMISES_NOT_NAN : 0) | (m.not_infinite ? PROMISES_NOT_INFINITE : 0));
    follow_integer(d, v, LLVMGetInstructionOpcode(v->ref));
}

bool promises_decode_call(struct decoder *d, const struct value *v)
{
    const char *name = called_name(v->ref);
    if (!str_starts(name, PROMISE_PREFIX) || LLVMGetNumArgOperands(v->ref) != 1)
        return false;
    name += strlen(PROMISE_PREFIX);
    const int32_t holds = slot_of(d, LLVMGetOperand(v->ref, 0));
    struct op *op = emit(d, op_check_promise);
    op->a = holds;
    op->x.data = own(d, xmemdup(name, strcspn(name, ".")));
    return true;
}
