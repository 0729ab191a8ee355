#include "check/engine/decode/slots.h"

#include "base/str.h"
#include "check/engine/decode/constants.h"

struct value *slots_promoted(struct decoder *d, LLVMValueRef pointer)
{
    struct value *v = LLVMIsAAllocaInst(pointer) ? value_of(d, pointer) : NULL;
    return v && v->is_promoted ? v : NULL;
}

/* Clang loads and stores a 3-vector as four lanes. */
static uint32_t room_for(uint32_t lanes)
{
    return lanes == 3 ? 4 : lanes;
}

uint32_t slots_variable_lanes(const struct decoder *d, const struct value *variable)
{
    return room_for(operand_of_type(d, LLVMGetAllocatedType(variable->ref)).lanes);
}

static bool keeps_other_lanes(LLVMValueRef shuffle)
{
    const int32_t count = (int32_t)LLVMGetNumMaskElements(shuffle);
    if (LLVMTypeOf(shuffle) != LLVMTypeOf(LLVMGetOperand(shuffle, 0)))
        return false;
    for (int32_t i = 0; i < count; i++)
        if (LLVMGetMaskValue(shuffle, (uint32_t)i) != i &&
            LLVMGetMaskValue(shuffle, (uint32_t)i) < count)
            return false;
    return true;
}

LLVMValueRef slots_partial_store(const struct decoder *d, LLVMValueRef store)
{
    LLVMValueRef merged = LLVMGetOperand(store, 0);
    /* A module does write them all. */
    if (d->source->is_module || merged != LLVMGetPreviousInstruction(store) || !only_user(merged) ||
        !(LLVMIsAInsertElementInst(merged) ||
          (LLVMIsAShuffleVectorInst(merged) && keeps_other_lanes(merged))))
        return NULL;
    LLVMValueRef old = LLVMGetOperand(merged, 0), between = LLVMGetPreviousInstruction(merged);
    if (between && between != old && LLVMIsAShuffleVectorInst(between))
        between = LLVMGetPreviousInstruction(between);
    return between == old && LLVMIsALoadInst(old) && only_user(old) &&
                   LLVMGetOperand(old, 0) == LLVMGetOperand(store, 1)
               ? merged
               : NULL;
}

static bool is_lifetime(LLVMValueRef instruction)
{
    return str_starts(called_name(instruction), "llvm.lifetime.");
}

static bool can_promote(const struct decoder *d, LLVMValueRef alloca)
{
    const struct operand type = operand_of_type(d, LLVMGetAllocatedType(alloca));
    for (LLVMUseRef use = LLVMGetFirstUse(alloca); type.lanes && use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (is_lifetime(user))
            continue;
        LLVMValueRef moved = LLVMIsALoadInst(user)    ? user
                             : LLVMIsAStoreInst(user) ? LLVMGetOperand(user, 0)
                                                      : NULL;
        if (!moved || moved == alloca)
            return false;
        const struct operand as = operand_of_type(d, LLVMTypeOf(moved));
        if (room_for(as.lanes) != room_for(type.lanes) || as.width != type.width ||
            as.is_real != type.is_real || as.is_pointer != type.is_pointer)
            return false;
    }
    return type.lanes > 0;
}

static const struct reason *name_variable(struct decoder *d, const char *name, size_t length)
{
    struct reason *r = own(d, xcalloc(1, sizeof *r));
    *r = (struct reason){ KIND_UNINITIALISED,
                          length ? own(d, xasprintf("'%.*s'", (int)length, name)) : "a temporary" };
    return r;
}

static size_t count_stores(LLVMValueRef variable)
{
    size_t count = 0;
    for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetNextUse(use))
        count += LLVMIsAStoreInst(LLVMGetUser(use)) != NULL;
    return count;
}

/* A variable is always set if the block that begins its life stores all of it before any read. */
static void survey_variables(struct decoder *d)
{
    for (size_t i = 0; i < d->n_instructions; i++) {
        struct value *v = d->instructions[i], *variable;
        struct declaration declared;
        size_t length;
        if (LLVMIsAAllocaInst(v->ref)) {
            v->is_promoted = can_promote(d, v->ref);
            v->is_result =
                !d->source->is_module && str_eq(LLVMGetValueName2(v->ref, &length), "retval");
        } else if (unit_declaration(d->source->unit, v->ref, &declared)) {
            variable = value_of(d, declared.address);
            variable->name = name_variable(d, declared.name, declared.name_length);
            /* Only memory has a check for stores to what is const. */
            variable->is_promoted &= !declared.last_line || count_stores(declared.address) <= 1;
        } else if (str_starts(called_name(v->ref), "llvm.lifetime.start")) {
            variable = value_of(d, LLVMGetOperand(v->ref, 1));
            variable->has_lifetime = true;
            variable->block = v->block;
        } else if (LLVMIsALoadInst(v->ref) &&
                   (variable = slots_promoted(d, LLVMGetOperand(v->ref, 0)))) {
            variable->is_accessed = true;
        } else if (LLVMIsAStoreInst(v->ref) &&
                   (variable = slots_promoted(d, LLVMGetOperand(v->ref, 1)))) {
            variable->is_always_set |= !variable->is_accessed && variable->block == v->block;
            variable->is_accessed = true;
        }
    }
}

static void note_use(struct decoder *d, LLVMValueRef operand, const struct value *user, bool lasts)
{
    if (!LLVMIsAInstruction(operand) || LLVMIsAAllocaInst(operand))
        return;
    struct value *v = value_of(d, operand);
    v->is_lasting |= lasts || v->block != user->block;
    v->last_use = MAX(v->last_use, user->index);
}

/* An index is taken with its sign whatever its width. */
static void skip_widening(struct decoder *d, LLVMValueRef index, const struct value *user)
{
    if (!LLVMIsASExtInst(index) || !only_user(index) || value_of(d, index)->block != user->block ||
        d->program->traces)
        return;
    value_of(d, index)->is_skipped = true;
    note_use(d, LLVMGetOperand(index, 0), user, false);
}

static void survey_uses(struct decoder *d)
{
    for (size_t i = 0; i < d->n_instructions; i++) {
        struct value *v = d->instructions[i];
        const bool is_phi = LLVMIsAPHINode(v->ref);
        LLVMValueRef merged = LLVMIsAStoreInst(v->ref) ? slots_partial_store(d, v->ref) : NULL;
        v->is_lasting |= is_phi;
        for (int32_t k = 0; k < LLVMGetNumOperands(v->ref); k++)
            note_use(d, LLVMGetOperand(v->ref, (uint32_t)k), v, is_phi);
        for (int32_t k = 1; merged && k < LLVMGetNumOperands(merged); k++)
            note_use(d, LLVMGetOperand(merged, (uint32_t)k), v, false);
        for (int32_t k = 1; LLVMIsAGetElementPtrInst(v->ref) && k < LLVMGetNumOperands(v->ref); k++)
            skip_widening(d, LLVMGetOperand(v->ref, (uint32_t)k), v);
        if (merged)
            value_of(d, merged)->is_skipped = value_of(d, LLVMGetOperand(merged, 0))->is_skipped =
                true;
    }
}

/* A read needs no copy if nothing changes the variable while the value is in use. */
static void find_aliases(struct decoder *d)
{
    for (size_t i = d->n_instructions; i-- > 0;) {
        struct value *v = d->instructions[i], *variable;
        if (LLVMIsAStoreInst(v->ref) && (variable = slots_promoted(d, LLVMGetOperand(v->ref, 1))))
            variable->next_store = v->index;
        else if (LLVMIsALoadInst(v->ref) &&
                 (variable = slots_promoted(d, LLVMGetOperand(v->ref, 0))))
            v->is_alias = (variable->is_always_set || variable->is_result) && !v->is_lasting &&
                          (variable->next_store == 0 || variable->next_store > v->last_use);
    }
}

static struct slot_type joined_as(struct operand type)
{
    return (struct slot_type){ type.width, type.is_real };
}

/* The variable that a parameter is stored to, if nothing else ever is. */
static struct value *lone_copy(struct decoder *d, LLVMValueRef parameter)
{
    LLVMValueRef store = only_user(parameter);
    struct value *v =
        store && LLVMIsAStoreInst(store) ? slots_promoted(d, LLVMGetOperand(store, 1)) : NULL;
    return v && v->is_always_set && !v->has_lifetime &&
                   LLVMGetAllocatedType(v->ref) == LLVMTypeOf(parameter) &&
                   count_stores(v->ref) == 1
               ? v
               : NULL;
}

static void place_in_memory(struct decoder *d, struct value *v, LLVMTypeRef type,
                            uint32_t alignment)
{
    v->variable = variable_add(d, xstrdup(v->name ? v->name->text : "a temporary"), SPACE_PRIVATE,
                               type, alignment);
    d->program->variables[v->variable].is_used = true;
    v->slot = slot_lasting(d, 1, (struct slot_type){ 0 });
}

static void assign_parameters(struct decoder *d)
{
    struct function *f = d->function;
    for (uint32_t i = 0; i < LLVMCountParams(d->ref); i++) {
        struct value *v = value_of(d, LLVMGetParam(d->ref, i)), *copy = lone_copy(d, v->ref);
        struct operand type = operand_of_type(d, LLVMTypeOf(v->ref));
        v->slot = type.slot = slot_lasting(d, room_for(type.lanes), (struct slot_type){ 0 });
        *PUSH(f->parameters, f->n_parameters) = type;
        if (copy)
            copy->slot = v->slot;
        if (has_attribute(d->ref, i, "byval"))
            place_in_memory(d, v, ir_parameter_pointee(v->ref), ir_parameter_alignment(v->ref));
    }
}

void slots_assign(struct decoder *d)
{
    survey_variables(d);
    survey_uses(d);
    find_aliases(d);
    assign_parameters(d);
    for (size_t i = 0; i < d->n_instructions; i++) {
        struct value *v = d->instructions[i];
        const bool is_variable = LLVMIsAAllocaInst(v->ref);
        size_t length = 0;
        const char *name = d->source->is_module ? LLVMGetValueName2(v->ref, &length) : "";
        if (is_variable && !v->name)
            v->name = name_variable(d, name, length);
        if (v->slot || !(is_variable || v->is_lasting))
            continue;
        LLVMTypeRef type = is_variable ? LLVMGetAllocatedType(v->ref) : LLVMTypeOf(v->ref);
        const struct operand o = operand_of_type(d, type);
        if (is_variable && !v->is_promoted)
            place_in_memory(d, v, type, LLVMGetAlignment(v->ref));
        else
            v->slot = slot_lasting(d, room_for(o.lanes), joined_as(o));
    }
}
