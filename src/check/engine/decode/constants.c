#include "check/engine/decode/constants.h"

#include <string.h>

#include "check/engine/run.h"

enum address_space space_of_pointer(LLVMTypeRef type)
{
    static const enum address_space spaces[] = { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT,
                                                 SPACE_LOCAL };
    const uint32_t number = LLVMGetPointerAddressSpace(type);
    return number < ARRAY_SIZE(spaces) ? spaces[number] : SPACE_GENERIC;
}

static uint8_t granule_shift_of(const struct decoder *d, LLVMTypeRef type)
{
    const LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind)
        return granule_shift_of(d, LLVMGetElementType(type));
    uint8_t shift = (uint8_t)__builtin_ctzll(LLVMABISizeOfType(d->layout, type) | 4);
    if (kind != LLVMStructTypeKind)
        return shift;
    /* A union has the type of one member, and says nothing of the others. */
    const char *name = LLVMGetStructName(type);
    if (name && strncmp(name, "union.", strlen("union.")) == 0)
        return 0;
    for (uint32_t i = 0; shift > 0 && i < LLVMCountStructElementTypes(type); i++) {
        const uint8_t inner = granule_shift_of(d, LLVMStructGetTypeAtIndex(type, i));
        shift = MIN(shift, inner);
    }
    return shift;
}

uint32_t variable_add(struct decoder *d, char *name, enum address_space space, LLVMTypeRef type,
                      uint32_t alignment)
{
    struct program *p = d->program;
    d->has_failed |= p->n_variables >= OBJECT_MASK / 2;
    *PUSH(p->variables, p->n_variables) =
        (struct variable){ .unset = { KIND_UNINITIALISED, own(d, name) },
                           .space = space,
                           .size = LLVMABISizeOfType(d->layout, type),
                           .alignment =
                               alignment ? alignment : LLVMABIAlignmentOfType(d->layout, type),
                           .granule_shift = granule_shift_of(d, type) };
    return (uint32_t)p->n_variables - 1;
}

static bool scalar_constant(struct decoder *d, LLVMValueRef ref, struct lane *ret);

static void add_patch(struct decoder *d, uint32_t number, struct patch patch)
{
    struct variable *v = &d->program->variables[number];
    *PUSH(v->patches, v->n_patches) = patch;
}

static void flatten(struct decoder *d, uint32_t number, LLVMValueRef ref, uint64_t at)
{
    LLVMTypeRef type = LLVMTypeOf(ref);
    const LLVMTypeKind kind = LLVMGetTypeKind(type);
    const uint64_t size = LLVMStoreSizeOfType(d->layout, type);
    struct lane l;
    if (LLVMIsNull(ref))
        return;
    if (LLVMIsUndef(ref)) {
        for (uint64_t i = 0; i < size; i++)
            add_patch(d, number, (struct patch){ at + i, 1, { .tag = BLANK } });
    } else if (kind == LLVMStructTypeKind) {
        for (uint32_t i = 0; i < LLVMCountStructElementTypes(type); i++)
            flatten(d, number, LLVMGetAggregateElement(ref, i),
                    at + LLVMOffsetOfElement(d->layout, type, i));
    } else if ((kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) &&
               !LLVMIsAConstantExpr(ref)) {
        const uint64_t each = LLVMABISizeOfType(d->layout, LLVMGetElementType(type));
        const uint32_t count =
            kind == LLVMArrayTypeKind ? LLVMGetArrayLength(type) : LLVMGetVectorSize(type);
        for (uint32_t i = 0; i < count; i++)
            flatten(d, number, LLVMGetAggregateElement(ref, i), at + i * each);
    } else if (type_is_wide(type) && LLVMIsAConstantInt(ref)) {
        uint64_t words[2];
        ir_wide_constant(ref, words);
        memcpy(d->program->variables[number].bytes + at, words, sizeof words);
    } else if (size > sizeof l.bits || !scalar_constant(d, ref, &l)) {
        d->has_failed = true;
    } else if (l.tag) {
        add_patch(d, number, (struct patch){ at, (uint32_t)size, l });
    } else {
        memcpy(d->program->variables[number].bytes + at, &l.bits, size);
    }
}

static uint32_t use_global(struct decoder *d, LLVMValueRef global)
{
    struct value *value = value_of(d, global);
    struct variable *v = &d->program->variables[value->variable];
    if (!v->is_used && v->space != SPACE_LOCAL) {
        const bool before = d->has_failed;
        v->is_used = true;
        v->bytes = xcalloc(v->size + 1, 1);
        d->has_failed = !LLVMGetInitializer(global);
        if (!d->has_failed)
            flatten(d, value->variable, LLVMGetInitializer(global), 0);
        value->is_skipped = d->has_failed;
        d->has_failed = before;
    }
    v->is_used = true;
    d->has_failed |= value->is_skipped;
    return value->variable;
}

void globals_list(struct decoder *d)
{
    (void)PUSH(d->program->variables, d->program->n_variables);
    for (LLVMValueRef g = LLVMGetFirstGlobal(d->module); g; g = LLVMGetNextGlobal(g)) {
        size_t length;
        const char *name = LLVMGetValueName2(g, &length), *dot = strrchr(name, '.');
        /* Clang puts the function's name before a static one, and may put a number after it. */
        if (dot && dot[1] >= '0' && dot[1] <= '9') {
            length = (size_t)(dot - name);
            dot = memrchr(name, '.', length);
        }
        const char *start = dot ? dot + 1 : name;
        const enum address_space space = space_of_pointer(LLVMTypeOf(g));
        const uint32_t number =
            variable_add(d, xasprintf("'%.*s'", (int)(name + length - start), start),
                         space == SPACE_PRIVATE ? SPACE_CONSTANT : space, LLVMGlobalGetValueType(g),
                         LLVMGetAlignment(g));
        value_of(d, g)->variable = number;
        d->program->variables[number].is_constant =
            LLVMIsGlobalConstant(g) || space == SPACE_CONSTANT;
    }
    /* One kernel may find a pointer that another has left there. */
    for (LLVMValueRef g = LLVMGetFirstGlobal(d->module); g; g = LLVMGetNextGlobal(g))
        if (space_of_pointer(LLVMTypeOf(g)) == SPACE_GLOBAL)
            use_global(d, g);
    d->has_failed = false;
}

static bool scalar_constant(struct decoder *d, LLVMValueRef ref, struct lane *ret)
{
    int64_t offset;
    LLVMValueRef base = ir_constant_base(d->module, ref, &offset);
    if (base)
        *ret =
            (struct lane){ .bits = (uint64_t)offset, .tag = POINTER, .extra = use_global(d, base) };
    else if (LLVMIsUndef(ref))
        *ret = (struct lane){ .tag = UNSET };
    else if (LLVMIsAConstantInt(ref))
        *ret = lane_exact(LLVMConstIntGetZExtValue(ref));
    else if (LLVMIsAConstantFP(ref))
        *ret = lane_exact(ir_real_constant(ref));
    else if (LLVMIsNull(ref) ||
             (LLVMIsAConstantExpr(ref) && LLVMGetConstOpcode(ref) == LLVMAddrSpaceCast &&
              LLVMIsNull(LLVMGetOperand(ref, 0))))
        *ret = lane_exact(0);
    else
        return false;
    return true;
}

int32_t slot_of(struct decoder *d, LLVMValueRef ref)
{
    struct value *v = value_of(d, ref);
    if (!LLVMIsAConstant(ref)) {
        d->has_failed |= v->slot == 0;
        return v->slot;
    }
    if (v->slot)
        return v->slot;
    LLVMTypeRef type = LLVMTypeOf(ref);
    const uint32_t count = operand_of_type(d, type).lanes;
    const bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    struct lane lanes[LANES_MAX] = { 0 };
    bool known = count > 0 && !(is_vector && LLVMIsAConstantExpr(ref));
    if (type_is_wide(type)) {
        uint64_t words[2] = { 0 };
        known = LLVMIsAConstantInt(ref);
        if (known)
            ir_wide_constant(ref, words);
        lanes[0].bits = words[0];
        lanes[1].bits = words[1];
    }
    for (uint32_t i = 0; known && !type_is_wide(type) && i < count; i++)
        known = scalar_constant(d, is_vector ? LLVMGetAggregateElement(ref, i) : ref, &lanes[i]);
    d->has_failed |= !known;
    return d->has_failed ? 0 : (v->slot = slot_constant(d, lanes, count));
}

int32_t slot_of_number(struct decoder *d, uint64_t bits)
{
    return slot_of(
        d, LLVMConstInt(LLVMInt64TypeInContext(LLVMGetModuleContext(d->module)), bits, false));
}

int32_t slot_of_nothing(struct decoder *d)
{
    return slot_of(d, LLVMGetUndef(LLVMInt64TypeInContext(LLVMGetModuleContext(d->module))));
}

bool constant_is_poison(LLVMValueRef ref)
{
    const uint32_t count = LLVMIsAConstantVector(ref) ? LLVMGetVectorSize(LLVMTypeOf(ref)) : 0;
    for (uint32_t i = 0; i < (count == 4 ? 3 : count); i++)
        if (LLVMIsPoison(LLVMGetAggregateElement(ref, i)))
            return true;
    return LLVMIsPoison(ref);
}
