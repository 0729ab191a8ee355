#include "check/engine/decode/branches.h"

#include <stddef.h>
#include <string.h>

#include "check/engine/branch.h"
#include "check/engine/control.h"
#include "check/engine/decode/constants.h"
#include "check/engine/loops.h"
#include "check/engine/moves.h"

static uint32_t next_op(const struct decoder *d)
{
    return (uint32_t)d->program->n_ops;
}

static void fix_later(struct decoder *d, uint32_t op, uint32_t block, int32_t *field, size_t offset)
{
    *PUSH(d->fixups, d->n_fixups) = (struct fixup){ op, block, field, offset };
}

static void set_distance(struct decoder *d, const struct fixup *f, uint32_t target)
{
    const int32_t distance = (int32_t)target - (int32_t)f->op;
    memcpy(f->field ? (char *)f->field : (char *)&d->program->ops[f->op] + f->offset, &distance,
           sizeof distance);
}

void branches_fix(struct decoder *d)
{
    for (size_t i = 0; i < d->n_fixups; i++)
        set_distance(d, &d->fixups[i], d->blocks[d->fixups[i].block].op);
    free(MOVE(d->fixups));
    d->n_fixups = 0;
}

static bool needs_ops(const struct decoder *d, uint32_t from, uint32_t to)
{
    return to <= from || d->blocks[to].heads_loop ||
           LLVMIsAPHINode(d->instructions[d->blocks[to].first]->ref);
}

/* Phis never read each other, from clang or after module.h. */
static void emit_phis(struct decoder *d, uint32_t from, uint32_t to)
{
    for (uint32_t i = d->blocks[to].first; LLVMIsAPHINode(d->instructions[i]->ref); i++) {
        const struct value *phi = d->instructions[i];
        uint32_t k = 0;
        while (LLVMGetIncomingBlock(phi->ref, k) != d->blocks[from].ref)
            k++;
        LLVMValueRef incoming = LLVMGetIncomingValue(phi->ref, k);
        if (constant_is_poison(incoming))
            emit(d, op_poison);
        const int32_t slot = slot_of(d, incoming);
        if (d->has_failed)
            emit_unsupported(d, "a constant of this kind");
        else
            emit_move(d, phi->slot, slot, operand_of_type(d, LLVMTypeOf(phi->ref)).lanes);
        d->has_failed = false;
    }
}

static void emit_edge(struct decoder *d, uint32_t from, uint32_t to, uint32_t steps)
{
    const struct block *target = &d->blocks[to];
    emit_phis(d, from, to);
    if (target->heads_loop) {
        struct op *op = emit(d, op_turn);
        op->to = d->program->loops[target->loop - 1].turns;
        op->variant = to > from;
    }
    fix_later(d, next_op(d), to, NULL, offsetof(struct op, x));
    struct op *op = emit(d, to <= from ? op_loop : op_jump);
    op->number = steps;
    op->variant = to <= from && !target->has_way_out;
}

static void aim(struct decoder *d, uint32_t op, uint32_t from, uint32_t to, int32_t *field,
                size_t offset)
{
    if (!needs_ops(d, from, to)) {
        fix_later(d, op, to, field, offset);
        return;
    }
    set_distance(d, &(struct fixup){ op, to, field, offset }, next_op(d));
    emit_edge(d, from, to, 0);
}

uint32_t decode_branch(struct decoder *d, uint32_t block, uint32_t steps)
{
    const struct block *b = &d->blocks[block];
    LLVMValueRef last = LLVMGetBasicBlockTerminator(b->ref);
    const bool is_switch = LLVMIsASwitchInst(last);
    if (b->n_successors == 1) {
        const uint32_t to = b->successors[0];
        if (to == block + 1 && d->blocks[to].n_predecessors == 1 && !d->blocks[to].is_join &&
            !needs_ops(d, block, to))
            return steps;
        emit_edge(d, block, to, steps);
        return 0;
    }
    LLVMValueRef condition = is_switch ? LLVMGetOperand(last, 0) : LLVMGetCondition(last);
    const int32_t slot = slot_of(d, condition);
    if (d->has_failed || type_is_wide(LLVMTypeOf(condition))) {
        emit_unsupported(d, "a branch on a value of this kind");
        d->has_failed = false;
        return 0;
    }
    const uint32_t at = next_op(d);
    struct op *op = emit(d, is_switch ? op_switch : op_if);
    op->a = slot;
    op->width = operand_of_type(d, LLVMTypeOf(condition)).width;
    op->variant = is_switch;
    op->number = steps;
    op->y.data = d->function;
    if (b->join != NO_BLOCK)
        fix_later(d, at, b->join, NULL, offsetof(struct op, c));
    if (!is_switch) {
        aim(d, at, block, b->successors[0], NULL, offsetof(struct op, x) + sizeof(int32_t));
        aim(d, at, block, b->successors[1], NULL, offsetof(struct op, x));
        return 0;
    }
    struct cases *cases =
        own(d, xcalloc(1, sizeof *cases + b->n_successors * sizeof *cases->choices));
    op->x.data = cases;
    cases->count = b->n_successors - 1;
    aim(d, at, block, b->successors[0], &cases->otherwise, 0);
    for (uint32_t i = 0; i < cases->count; i++) {
        cases->choices[i].value = LLVMConstIntGetZExtValue(LLVMGetOperand(last, 2 * i + 2));
        aim(d, at, block, b->successors[i + 1], &cases->choices[i].target, 0);
    }
    return 0;
}
