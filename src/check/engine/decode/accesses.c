#include "check/engine/decode/accesses.h"

#include <string.h>

#include "check/engine/decode/constants.h"
#include "check/engine/decode/slots.h"
#include "check/engine/memory.h"
#include "check/engine/moves.h"
#include "check/engine/pointers.h"

static LLVMValueRef *node_operands(LLVMValueRef node, uint32_t *ret_count)
{
    *ret_count = LLVMGetMDNodeNumOperands(node);
    LLVMValueRef *operands = xcalloc(*ret_count + 3, sizeof(LLVMValueRef));
    LLVMGetMDNodeOperands(node, operands);
    return operands;
}

/* A node is a name, and pairs of a member and its offset. A scalar's one member is `char`. */
static uint32_t access_type_of(struct decoder *d, LLVMValueRef node)
{
    struct program *p = d->program;
    struct value *known = value_of(d, node);
    if (known->is_accessed)
        return known->index;
    known->is_accessed = true;
    uint32_t count, length;
    AUTO_FREE LLVMValueRef *operands = node_operands(node, &count);
    const char *name = LLVMGetMDString(operands[0], &length);
    struct access_type type = { .name = xmemdup(name ? name : "", name ? length : 0) };
    if (strcmp(type.name, "omnipotent char") == 0) {
        free(type.name);
        return 0;
    }
    for (uint32_t i = 1; i + 1 < count; i += 2) {
        const struct access_member member = { LLVMConstIntGetZExtValue(operands[i + 1]),
                                              access_type_of(d, operands[i]) };
        *PUSH(type.members, type.n_members) = member;
    }
    *PUSH(p->types, p->n_types) = type;
    return known->index = (uint32_t)p->n_types - 1;
}

static uint32_t access_of(struct decoder *d, LLVMValueRef instruction)
{
    static const char name[] = "tbaa";
    struct program *p = d->program;
    LLVMValueRef tag =
        LLVMGetMetadata(instruction, LLVMGetMDKindIDInContext(LLVMGetModuleContext(d->module), name,
                                                              sizeof name - 1));
    struct value *known = tag ? value_of(d, tag) : NULL;
    if (!known || known->is_accessed)
        return known ? known->index : 0;
    known->is_accessed = true;
    uint32_t count;
    AUTO_FREE LLVMValueRef *operands = node_operands(tag, &count);
    const struct access a = { access_type_of(d, operands[0]), access_type_of(d, operands[1]),
                              LLVMConstIntGetZExtValue(operands[2]) };
    if (!a.scalar)
        return 0;
    *PUSH(p->accesses, p->n_accesses) = a;
    return known->index = (uint32_t)p->n_accesses - 1;
}

/* The lanes of a vector that anything looks at. */
static uint32_t demanded(LLVMValueRef vector)
{
    LLVMValueRef user = only_user(vector);
    if (user && LLVMIsAExtractElementInst(user) && LLVMIsAConstantInt(LLVMGetOperand(user, 1)))
        return 1u << LLVMConstIntGetZExtValue(LLVMGetOperand(user, 1)) % LANES_MAX;
    if (!user || !LLVMIsAShuffleVectorInst(user) || LLVMGetOperand(user, 0) != vector)
        return UINT32_MAX;
    const uint32_t outer = demanded(user);
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < LLVMGetNumMaskElements(user); i++)
        if (outer >> i & 1 && LLVMGetMaskValue(user, i) >= 0 &&
            LLVMGetMaskValue(user, i) < LANES_MAX)
            lanes |= 1u << LLVMGetMaskValue(user, i);
    return lanes;
}

static struct op *emit_access(struct decoder *d, LLVMValueRef instruction, int32_t pointer,
                              struct operand type)
{
    if (type.width < 8 || type.width & (type.width - 1))
        d->has_failed = true;
    d->site->access = access_of(d, instruction);
    struct op *op = emit(d, NULL);
    op->a = pointer;
    op->width = type.width;
    op->lanes = type.lanes;
    op->number = LLVMGetAlignment(instruction);
    op->variant = (type.is_pointer ? ACCESS_POINTERS : 0) |
                  (LLVMGetVolatile(instruction) ? ACCESS_VOLATILE : 0);
    op->run = LLVMIsALoadInst(instruction) ? memory_op_load(op) : memory_op_store(op);
    return op;
}

static bool is_whole_variable(const struct decoder *d, LLVMValueRef pointer)
{
    return (LLVMIsAAllocaInst(pointer) &&
            operand_of_type(d, LLVMGetAllocatedType(pointer)).lanes) ||
           (LLVMIsAGlobalVariable(pointer) &&
            operand_of_type(d, LLVMGlobalGetValueType(pointer)).lanes);
}

void decode_load(struct decoder *d, const struct value *v)
{
    LLVMValueRef pointer = LLVMGetOperand(v->ref, 0);
    const struct operand type = operand_of_type(d, LLVMTypeOf(v->ref));
    const struct value *variable = slots_promoted(d, pointer);
    const bool is_used = LLVMGetFirstUse(v->ref);
    if (variable && (variable->is_always_set || variable->is_result || !is_used)) {
        emit_move(d, v->slot, variable->slot, type.lanes);
    } else if (variable) {
        struct op *op = emit(d, op_read);
        op->to = v->slot;
        op->a = variable->slot;
        op->lanes = type.lanes;
        op->variant = !d->source->is_module;
        op->x.data = variable->name;
    } else {
        const int32_t from = slot_of(d, pointer);
        const bool is_result = LLVMIsAAllocaInst(pointer) && value_of(d, pointer)->is_result;
        struct op *op = emit_access(d, v->ref, from, type);
        op->to = v->slot;
        if (is_result)
            op->variant |= ACCESS_AS_IT_IS;
        else if (is_used && !d->source->is_module && is_whole_variable(d, pointer))
            op->variant |= ACCESS_BY_NAME;
        else if (LLVMGetTypeKind(LLVMTypeOf(v->ref)) == LLVMVectorTypeKind && !v->is_sampled)
            op->x.mask = is_used ? ~demanded(v->ref) : UINT32_MAX;
    }
}

static void emit_index(struct decoder *d, int32_t to, int32_t from, LLVMValueRef index,
                       uint64_t scale, uint64_t length, uint8_t variant)
{
    if (LLVMIsASExtInst(index) && value_of(d, index)->is_skipped)
        index = LLVMGetOperand(index, 0);
    const int32_t slot = slot_of(d, index);
    struct op *op = emit(d, NULL);
    op->to = to;
    op->a = from;
    op->b = slot;
    op->width = operand_of_type(d, LLVMTypeOf(index)).width;
    op->variant = variant;
    op->x.mask = scale;
    op->y.mask = length;
    op->run = pointers_op_index(op);
}

static void store_chosen_lane(struct decoder *d, LLVMValueRef store, LLVMValueRef merged)
{
    struct operand type = operand_of_type(d, LLVMTypeOf(merged));
    LLVMValueRef pointer = LLVMGetOperand(store, 1), index = LLVMGetOperand(merged, 2);
    const struct value *variable = slots_promoted(d, pointer);
    const int32_t lane = slot_of(d, LLVMGetOperand(merged, 1)), chosen = slot_of(d, index);
    if (variable) {
        struct op *op = emit(d, op_insert);
        op->to = variable->slot;
        op->a = lane;
        op->b = chosen;
        op->lanes = type.lanes;
        op->number = operand_of_type(d, LLVMTypeOf(index)).width;
        return;
    }
    const int32_t address = slot_temporary(d, 1);
    emit_index(d, address, slot_of(d, pointer), index, type.width / 8, type.lanes, 0);
    type.lanes = 1;
    struct op *op = emit_access(d, store, address, type);
    op->b = lane;
    op->number = MIN(op->number, type.width / 8u);
    slot_release(d, address, 1);
}

/* Clang reads the whole vector and writes it back, but the source touches only some lanes. */
static void store_some_lanes(struct decoder *d, LLVMValueRef store, LLVMValueRef merged)
{
    const struct operand type = operand_of_type(d, LLVMTypeOf(merged));
    const struct value *variable = slots_promoted(d, LLVMGetOperand(store, 1));
    const int32_t to = variable ? variable->slot : slot_temporary(d, type.lanes);
    const int32_t from = slot_of(d, LLVMGetOperand(merged, 1));
    uint32_t touched = 0;
    for (uint32_t i = 0; i < type.lanes; i++) {
        const int32_t source = LLVMIsAShuffleVectorInst(merged)
                                   ? LLVMGetMaskValue(merged, i) - type.lanes
                                   : -(LLVMConstIntGetZExtValue(LLVMGetOperand(merged, 2)) != i);
        if (source < 0)
            continue;
        emit_move(d, to + LANE * (int32_t)i, from + LANE * source, 1);
        touched |= 1u << i;
    }
    if (variable)
        return;
    struct op *op = emit_access(d, store, slot_of(d, LLVMGetOperand(store, 1)), type);
    op->b = to;
    op->x.mask = ~touched;
    slot_release(d, to, type.lanes);
}

void decode_store(struct decoder *d, const struct value *v)
{
    LLVMValueRef stored = LLVMGetOperand(v->ref, 0), pointer = LLVMGetOperand(v->ref, 1);
    LLVMValueRef merged = slots_partial_store(d, v->ref);
    const struct operand type = operand_of_type(d, LLVMTypeOf(stored));
    const struct value *variable = slots_promoted(d, pointer);
    LLVMValueRef index =
        merged && LLVMIsAInsertElementInst(merged) ? LLVMGetOperand(merged, 2) : NULL;
    if (index && (!LLVMIsAConstantInt(index) ||
                  LLVMConstIntGetZExtValue(index) >= (type.lanes == 3 ? 4u : type.lanes))) {
        store_chosen_lane(d, v->ref, merged);
    } else if (merged) {
        store_some_lanes(d, v->ref, merged);
    } else if (variable) {
        emit_move(d, variable->slot, slot_of(d, stored), type.lanes);
    } else {
        const int32_t from = slot_of(d, stored);
        emit_access(d, v->ref, slot_of(d, pointer), type)->b = from;
    }
}

static bool is_only_accessed(LLVMValueRef pointer)
{
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsALoadInst(user) &&
            !(LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer))
            return false;
    }
    return true;
}

void decode_address(struct decoder *d, const struct value *v)
{
    const bool may_leave = d->source->is_module && !LLVMIsInBounds(v->ref);
    const uint8_t kept = may_leave || is_only_accessed(v->ref) ? 0 : INDEX_KEPT;
    LLVMTypeRef type = LLVMGetGEPSourceElementType(v->ref);
    int32_t from = slot_of(d, LLVMGetOperand(v->ref, 0));
    uint64_t distance = 0;
    bool moves = false;
    for (uint32_t i = 1; i < (uint32_t)LLVMGetNumOperands(v->ref); i++) {
        LLVMValueRef index = LLVMGetOperand(v->ref, i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            const uint32_t member = (uint32_t)LLVMConstIntGetZExtValue(index);
            distance += LLVMOffsetOfElement(d->layout, type, member);
            type = LLVMStructGetTypeAtIndex(type, member);
            continue;
        }
        /* A module promises only to stay within the whole object. */
        const uint64_t length =
            i > 1 && !d->source->is_module && LLVMGetTypeKind(type) == LLVMArrayTypeKind
                ? LLVMGetArrayLength(type)
                : 0;
        type = i > 1 ? LLVMGetElementType(type) : type;
        const uint64_t scale = LLVMABISizeOfType(d->layout, type);
        const uint64_t fixed =
            LLVMIsAConstantInt(index) ? (uint64_t)LLVMConstIntGetSExtValue(index) : 0;
        if (LLVMIsAConstantInt(index) && (length == 0 || fixed < length)) {
            distance += fixed * scale;
            moves |= i == 1 && fixed != 0;
            continue;
        }
        emit_index(d, v->slot, from, index, scale, length,
                   (length ? 0 : kept) | (i == 1 ? INDEX_FIRST : 0));
        from = v->slot;
    }
    if (distance == 0) {
        emit_move(d, v->slot, from, 1);
        return;
    }
    struct op *op = emit(d, op_offset);
    op->to = v->slot;
    op->a = from;
    op->variant = kept | (moves ? INDEX_FIRST : 0);
    op->x.mask = distance;
}
