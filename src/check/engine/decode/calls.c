#include "check/engine/decode/calls.h"

#include <string.h>

#include "base/str.h"
#include "check/builtins/list.h"
#include "check/engine/blocks.h"
#include "check/engine/control.h"
#include "check/engine/decode/constants.h"
#include "check/engine/decode/intrinsics.h"
#include "check/engine/decode/mangling.h"
#include "check/engine/decode/operators.h"
#include "check/engine/decode/slots.h"
#include "check/engine/moves.h"
#include "check/engine/real_ops.h"

LLVMValueRef called_function(LLVMValueRef instruction)
{
    LLVMValueRef callee = LLVMIsACallInst(instruction) ? LLVMGetCalledValue(instruction) : NULL;
    if (callee && LLVMIsAGlobalAlias(callee))
        callee = LLVMAliasGetAliasee(callee);
    return callee && LLVMIsAFunction(callee) && !LLVMIsDeclaration(callee) ? callee : NULL;
}

/* Without slots. It has no builtin if there is none that takes it. */
static struct call *describe(struct decoder *d, LLVMValueRef instruction)
{
    const char *mangled = called_name(instruction);
    const size_t count = LLVMGetNumArgOperands(instruction);
    struct call *call = xcalloc(1, sizeof *call + count * sizeof *call->args);
    const struct intrinsic *intrinsic = intrinsic_find(mangled);
    call->name = intrinsic ? xstrdup(intrinsic->builtin) : mangling_name(mangled);
    call->is_used = LLVMGetFirstUse(instruction);
    call->result = operand_of_type(d, LLVMTypeOf(instruction));
    call->n_args = count;
    for (uint32_t i = 0; i < count; i++)
        call->args[i] = operand_of_type(d, LLVMTypeOf(LLVMGetOperand(instruction, i)));
    mangling_read_types(mangled, call);
    if (intrinsic && intrinsic->is_unsigned)
        call->args[0].scalar = scalar_unsigned(call->args[0].scalar);
    /* Searching the table takes longer than all the rest, and gives the same for each call. */
    struct value *callee = value_of(d, LLVMGetCalledValue(instruction));
    if (callee->builtin && !callee->builtin->accept) {
        call->builtin = callee->builtin;
        call->variant = callee->builtin->variant;
    } else if (!(callee->builtin && builtin_takes(callee->builtin, call))) {
        builtins_find(call);
    }
    callee->builtin = call->builtin;
    return call;
}

bool call_meets(struct decoder *d, LLVMValueRef instruction)
{
    if (called_function(instruction))
        return value_of(d, called_function(instruction))->meets;
    if (!str_starts(called_name(instruction), "_Z"))
        return false;
    AUTO_FREE struct call *call = describe(d, instruction);
    free(call->name);
    return call->builtin && call->builtin->party;
}

static void decode_builtin(struct decoder *d, const struct value *v)
{
    struct program *p = d->program;
    struct call *call = own(d, describe(d, v->ref));
    own(d, call->name);
    if (!call->builtin) {
        emit_unsupported(d, "%s", call->name);
        return;
    }
    call->result.slot = v->slot;
    for (uint32_t i = 0; i < call->n_args; i++)
        call->args[i].slot = slot_of(d, LLVMGetOperand(v->ref, i));
    d->site->builtin = call->name;
    p->meets |= call->builtin->party != NULL;
    p->prints |= (call->builtin->flags & BUILTIN_PRINTS) != 0;
    p->may_order |= (call->builtin->flags & BUILTIN_ORDERS) != 0;
    p->has_sub_groups |= (call->builtin->flags & BUILTIN_SUB_GROUP) != 0;
    struct op *op = emit(d, call_op(call->builtin));
    op->to = v->slot;
    op->a = call->n_args > 0 ? call->args[0].slot : 0;
    op->width = call->result.width;
    op->variant = (uint8_t)call->variant;
    op->x.data = call;
}

static void decode_user_call(struct decoder *d, const struct value *v, LLVMValueRef callee)
{
    const struct value *known = value_of(d, callee);
    const struct function *f = d->program->functions[known->index];
    const uint32_t count = LLVMGetNumArgOperands(v->ref);
    if (known->index <= value_of(d, d->ref)->index) {
        emit(d, op_recursion)->x.data = f->name;
        return;
    }
    if (count != LLVMCountParams(callee) ||
        LLVMGetCalledFunctionType(v->ref) != LLVMGlobalGetValueType(callee)) {
        emit_unsupported(d, "a call of %s that does not fit its definition", f->name);
        return;
    }
    int32_t *arguments = own(d, xcalloc(count + 1, sizeof *arguments));
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = slot_of(d, LLVMGetOperand(v->ref, i));
    struct op *op = emit(d, op_call);
    op->to = v->slot;
    op->variant = LLVMGetFirstUse(v->ref) != NULL;
    op->x.data = f;
    op->y.data = arguments;
}

void emit_declare(struct decoder *d, const struct value *variable)
{
    if (variable->is_promoted && variable->is_always_set)
        return;
    struct op *op = emit(d, variable->is_promoted ? op_blank : op_declare);
    op->to = variable->slot;
    op->number = variable->variable;
    op->lanes = variable->is_promoted ? (uint8_t)slots_variable_lanes(d, variable) : 1;
}

static void decode_block(struct decoder *d, const struct value *v, bool fills)
{
    const int32_t to = slot_of(d, LLVMGetOperand(v->ref, 0)),
                  from = slot_of(d, LLVMGetOperand(v->ref, 1));
    const int32_t size = slot_of(d, LLVMGetOperand(v->ref, 2));
    struct op *op = emit(d, fills ? op_fill : op_copy);
    op->a = to;
    op->b = from;
    op->c = size;
    op->x.mask = ir_argument_alignment(v->ref, 0);
    op->y.mask = fills ? 1 : ir_argument_alignment(v->ref, 1);
}

static void decode_multiply_add(struct decoder *d, const struct value *v)
{
    const struct operand type = operand_of_type(d, LLVMTypeOf(v->ref));
    const int32_t a = slot_of(d, LLVMGetOperand(v->ref, 0)),
                  b = slot_of(d, LLVMGetOperand(v->ref, 1));
    const int32_t c = slot_of(d, LLVMGetOperand(v->ref, 2));
    emit_lanes(d, real_op_multiply(type.width), type, v->slot, a, b,
               (struct op){ .variant = true });
    emit_lanes(d, real_op_add(type.width), type, v->slot, v->slot, c, (struct op){ 0 });
}

static void decode_intrinsic(struct decoder *d, const struct value *v, const char *name)
{
    struct declaration declared;
    if (str_starts(name, "lifetime.")) {
        const struct value *variable = value_of(d, LLVMGetOperand(v->ref, 1));
        if (str_starts(name, "lifetime.start"))
            emit_declare(d, variable);
        else if (!variable->is_promoted)
            emit(d, op_kill)->number = variable->variable;
    } else if (unit_declaration(d->source->unit, v->ref, &declared)) {
        const struct value *variable = slots_promoted(d, declared.address);
        if (variable && !variable->has_lifetime)
            emit_declare(d, variable);
    } else if (str_starts(name, "memcpy.") || str_starts(name, "memmove.") ||
               str_starts(name, "memset.")) {
        decode_block(d, v, str_starts(name, "memset."));
    } else if (str_starts(name, "fmuladd.")) {
        decode_multiply_add(d, v);
    } else if (str_starts(name, "expect.")) {
        emit_move(d, v->slot, slot_of(d, LLVMGetOperand(v->ref, 0)), 1);
    } else if (intrinsic_find(called_name(v->ref)) && !type_is_wide(LLVMTypeOf(v->ref))) {
        decode_builtin(d, v);
    } else if (!str_starts(name, "dbg.") && !str_starts(name, "invariant.") &&
               !str_starts(name, "prefetch")) {
        emit_unsupported(d, "__builtin_%.*s", (int)strcspn(name, "."), name);
    }
}

void decode_call(struct decoder *d, const struct value *v)
{
    const char *name = called_name(v->ref);
    if (called_function(v->ref))
        decode_user_call(d, v, called_function(v->ref));
    else if (LLVMIsAInlineAsm(LLVMGetCalledValue(v->ref)))
        emit_unsupported(d, "inline assembly");
    else if (!*name)
        emit_unsupported(d, "a call through a pointer");
    else if (str_starts(name, "llvm."))
        decode_intrinsic(d, v, name + strlen("llvm."));
    else if (str_eq(name, "__translate_sampler_initializer"))
        emit_move(d, v->slot, slot_of(d, LLVMGetOperand(v->ref, 0)), 1);
    else
        decode_builtin(d, v);
}
