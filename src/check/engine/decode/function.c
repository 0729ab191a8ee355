#include "check/engine/decode/function.h"

#include <string.h>

#include "base/str.h"
#include "check/engine/blocks.h"
#include "check/engine/cause.h"
#include "check/engine/control.h"
#include "check/engine/decode/accesses.h"
#include "check/engine/decode/branches.h"
#include "check/engine/decode/calls.h"
#include "check/engine/decode/constants.h"
#include "check/engine/decode/flow.h"
#include "check/engine/decode/operators.h"
#include "check/engine/decode/promises.h"
#include "check/engine/decode/samples.h"
#include "check/engine/decode/slots.h"
#include "check/engine/decode/suspects.h"
#include "check/engine/findings.h"
#include "check/engine/moves.h"
#include "check/engine/trace.h"
#include "check/engine/watch.h"

/* A const variable whose initialiser has not yet ended. */
struct unsealed {
    uint32_t variable, line, column;
};

struct progress {
    struct site *sites;
    struct unsealed *unsealed;
    size_t n_unsealed;
    uint32_t n_restricts;
};

/* An instruction with no place of its own is on the line of the one before it. */
static struct site *add_sites(struct decoder *d)
{
    struct program *p = d->program;
    struct site *sites = p->sites + p->n_sites;
    uint32_t line = LLVMGetDebugLocLine(d->ref);
    for (size_t i = 0; i < d->n_instructions; i++) {
        const struct value *v = d->instructions[i];
        const uint32_t own = LLVMGetDebugLocLine(v->ref);
        line = own ? own : line;
        sites[i] = (struct site){ .number = (uint32_t)(p->n_sites + i),
                                  .line = line,
                                  .column = own ? LLVMGetDebugLocColumn(v->ref) : 0,
                                  .block = p->n_blocks + v->block,
                                  .loop = d->blocks[v->block].loop };
    }
    p->n_sites += d->n_instructions;
    return sites;
}

/* Those of the kernel are watched among all work-items. */
static void decode_parameters(struct decoder *d, struct progress *progress)
{
    for (uint32_t i = 0; i < d->function->n_parameters; i++) {
        const struct value *v = value_of(d, LLVMGetParam(d->ref, i));
        if (v->variable) {
            const int32_t size = slot_of_number(d, d->program->variables[v->variable].size);
            emit_declare(d, v);
            struct op *op = emit(d, op_copy);
            op->a = v->slot;
            op->b = d->function->parameters[i].slot;
            op->c = size;
            op->variant = true;
            op->x.mask = op->y.mask = 1;
        } else if (has_attribute(d->ref, i, "noalias") && !has_attribute(d->ref, i, "sret") &&
                   d->function != d->program->functions[0]) {
            struct op *op = emit(d, op_restrict);
            op->a = v->slot;
            op->number = ++d->n_restricts;
            progress->n_restricts++;
        }
    }
}

static void decode_return(struct decoder *d, LLVMValueRef instruction, uint32_t steps,
                          const struct progress *progress)
{
    static const struct reason no_value = { KIND_MISSING_RETURN,
                                            "the function ends without a value" };
    const uint32_t cause = cause_at(d->site, &no_value);
    for (uint32_t i = 0; i < d->function->n_parameters; i++) {
        const struct value *v = value_of(d, LLVMGetParam(d->ref, i));
        if (v->variable)
            emit(d, op_kill)->number = v->variable;
        if (has_attribute(d->ref, i, "sret")) {
            struct op *op = emit(d, op_return_struct);
            op->a = v->slot;
            op->number = (uint32_t)LLVMABISizeOfType(d->layout, ir_parameter_pointee(v->ref));
            op->x.mask = cause;
        }
    }
    for (uint32_t i = 0; i < d->blocks[0].end; i++)
        if (d->instructions[i]->variable && !d->instructions[i]->has_lifetime)
            emit(d, op_kill)->number = d->instructions[i]->variable;
    if (progress->n_restricts > 0)
        emit(d, op_unrestrict)->number = progress->n_restricts;
    LLVMValueRef result =
        LLVMGetNumOperands(instruction) > 0 ? LLVMGetOperand(instruction, 0) : NULL;
    const int32_t slot = result ? slot_of(d, result) : 0;
    struct op *op = emit(d, op_return);
    op->a = slot;
    op->lanes = result ? operand_of_type(d, LLVMTypeOf(result)).lanes : 0;
    op->number = steps;
    op->x.mask = cause;
}

static void seal_constants(struct decoder *d, LLVMValueRef instruction, struct progress *progress)
{
    const struct site *s = d->site;
    while (progress->n_unsealed > 0 && s->column) {
        const struct unsealed *u = &progress->unsealed[progress->n_unsealed - 1];
        if (s->line < u->line || (s->line == u->line && s->column <= u->column))
            break;
        emit(d, op_seal)->number = u->variable;
        progress->n_unsealed--;
    }
    struct declaration declared;
    if (!unit_declaration(d->source->unit, instruction, &declared) || !declared.last_line)
        return;
    const struct value *v = value_of(d, declared.address);
    if (v->variable && LLVMIsAAllocaInst(v->ref)) {
        d->program->variables[v->variable].is_constant = true;
        progress->unsealed[progress->n_unsealed++] =
            (struct unsealed){ v->variable, declared.last_line, declared.last_column };
    }
}

/* A result that is only stored to a variable is put there at once, if no op needs the old value. */
static int32_t slot_in_variable(struct decoder *d, const struct value *v)
{
    LLVMValueRef store = only_user(v->ref);
    /* The check of a promise needs them. */
    if (d->source->is_module || !store || store != LLVMGetNextInstruction(v->ref) ||
        !LLVMIsAStoreInst(store))
        return 0;
    const struct value *variable = slots_promoted(d, LLVMGetOperand(store, 1));
    const bool works_in_place = LLVMIsABinaryOperator(v->ref) || LLVMIsACastInst(v->ref) ||
                                LLVMIsALoadInst(v->ref) || called_function(v->ref);
    return variable && works_in_place ? variable->slot : 0;
}

static void give_slot(struct decoder *d, struct value *v, uint32_t lanes)
{
    if (v->slot || lanes == 0)
        return;
    v->slot = v->is_alias ? value_of(d, LLVMGetOperand(v->ref, 0))->slot : slot_in_variable(d, v);
    v->is_temporary = v->slot == 0;
    if (v->is_temporary)
        v->slot = slot_temporary(d, lanes);
}

static void release(struct decoder *d, struct value *v, uint32_t now)
{
    if (!v->is_temporary || v->last_use != now)
        return;
    v->is_temporary = false;
    slot_release(d, v->slot, operand_of_type(d, LLVMTypeOf(v->ref)).lanes);
}

/* The first operand of a shuffle or an insertion may be a vector with no lanes yet. */
static void survey_operands(struct decoder *d, const struct value *v)
{
    const bool builds = LLVMIsAShuffleVectorInst(v->ref) || LLVMIsAInsertElementInst(v->ref);
    for (int32_t i = 0; i < LLVMGetNumOperands(v->ref); i++) {
        LLVMValueRef operand = LLVMGetOperand(v->ref, (uint32_t)i);
        const bool is_vector = LLVMGetTypeKind(LLVMTypeOf(operand)) == LLVMVectorTypeKind;
        if (LLVMIsAConstant(operand) && !(builds && is_vector) && constant_is_poison(operand))
            emit(d, op_poison);
        d->program->has_floats |= operand_of_type(d, LLVMTypeOf(operand)).is_real;
    }
}

static void decode_work(struct decoder *d, const struct value *v)
{
    if (LLVMIsAAllocaInst(v->ref)) {
        if (!v->has_lifetime)
            emit_declare(d, v);
    } else if (LLVMIsALoadInst(v->ref)) {
        decode_load(d, v);
    } else if (LLVMIsAStoreInst(v->ref)) {
        decode_store(d, v);
    } else if (LLVMIsAGetElementPtrInst(v->ref)) {
        decode_address(d, v);
    } else if (LLVMIsACallInst(v->ref)) {
        if (!promises_decode_call(d, v))
            decode_call(d, v);
    } else if (!LLVMIsAPHINode(v->ref) && !decode_operator(d, v)) {
        d->has_failed = true;
    }
}

static void decode_instruction(struct decoder *d, struct value *v)
{
    struct program *p = d->program;
    const struct operand type = operand_of_type(d, LLVMTypeOf(v->ref));
    const size_t first = p->n_ops;
    give_slot(d, v, type.lanes);
    d->has_failed = !type.lanes && LLVMGetTypeKind(LLVMTypeOf(v->ref)) != LLVMVoidTypeKind;
    suspects_enter(d, v->ref);
    if (!d->has_failed) {
        promises_enter(d, v);
        decode_work(d, v);
        promises_leave(d, v);
    }
    suspects_leave(d, v->ref);
    if (d->has_failed) {
        p->n_ops = first;
        emit_unsupported(d, "a construct that OpenCL C does not have");
        d->has_failed = false;
    } else if (v->is_sampled) {
        struct op *op = emit(d, op_sample);
        op->a = v->slot;
        op->width = type.width;
        op->lanes = type.lanes;
        op->number = p->n_samples++;
    }
    for (int32_t i = 0; i < LLVMGetNumOperands(v->ref); i++)
        if (LLVMIsAInstruction(LLVMGetOperand(v->ref, (uint32_t)i)))
            release(d, value_of(d, LLVMGetOperand(v->ref, (uint32_t)i)), v->index);
    release(d, v, v->index);
}

/* Returns the steps that are left to the next block. */
static uint32_t decode_block(struct decoder *d, uint32_t number, uint32_t steps,
                             struct progress *progress)
{
    struct block *b = &d->blocks[number];
    d->site = &progress->sites[b->first];
    d->top = d->function->base + LANE * (int32_t)d->function->n_lasting;
    memset(d->n_spare, 0, sizeof d->n_spare);
    b->op = (uint32_t)d->program->n_ops;
    if (d->program->traces)
        emit(d, op_ran)->number = d->site->block;
    steps += b->end - b->first;
    for (uint32_t i = b->first; i < b->end; i++) {
        struct value *v = d->instructions[i];
        d->site = &progress->sites[i];
        seal_constants(d, v->ref, progress);
        if (!LLVMIsAPHINode(v->ref))
            survey_operands(d, v);
        if (i + 1 < b->end && !v->is_skipped)
            decode_instruction(d, v);
    }
    LLVMValueRef last = d->instructions[b->end - 1]->ref;
    if (b->n_successors > 0)
        return decode_branch(d, number, steps);
    if (LLVMIsAReturnInst(last))
        decode_return(d, last, steps, progress);
    else
        emit(d, op_unreachable);
    if (d->has_failed) {
        d->program->n_ops--;
        emit_unsupported(d, "a result of this kind");
    }
    d->has_failed = false;
    return 0;
}

int32_t decode_function(struct decoder *d, LLVMValueRef ref, struct function *f)
{
    d->ref = ref;
    d->function = f;
    flow_find(d);
    flow_count_turns(d, call_meets);
    struct progress progress = { .sites = add_sites(d),
                                 .unsealed = xcalloc(d->blocks[0].end, sizeof *progress.unsealed) };
    d->has_failed = false;
    slots_assign(d);
    if (d->program->traces)
        samples_choose(d, progress.sites);
    d->end = f->base + LANE * (int32_t)f->n_lasting;
    d->site = progress.sites;
    f->entry = (uint32_t)d->program->n_ops;
    if (d->has_failed)
        emit_unsupported(d, "so many variables");
    d->has_failed = false;
    decode_parameters(d, &progress);
    for (uint32_t i = 0, steps = 0; i < d->n_blocks; i++)
        steps = decode_block(d, i, steps, &progress);
    branches_fix(d);
    d->program->n_blocks += (uint32_t)d->n_blocks;
    flow_clear(d);
    free(progress.unsealed);
    return d->end;
}
