#include "check/plugin/site.h"

#include <stdlib.h>

LLVMTypeKind lane_kind(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    const LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMVectorTypeKind ? LLVMGetTypeKind(LLVMGetElementType(type)) : kind;
}

bool is_real(LLVMValueRef value)
{
    const LLVMTypeKind kind = lane_kind(value);
    return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

LLVMValueRef only_user(LLVMValueRef value)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

int site_compare_values(const void *a, const void *b)
{
    const uintptr_t x = (uintptr_t)(*(struct site *const *)a)->result.value;
    const uintptr_t y = (uintptr_t)(*(struct site *const *)b)->result.value;
    return (x > y) - (x < y);
}

struct site *program_find(const struct program *program, LLVMValueRef value)
{
    struct site wanted, *key = &wanted;
    wanted.result.value = value;
    struct site **found = bsearch(&key, program->by_value, program->n_sites, sizeof(struct site *),
                                  site_compare_values);
    return found ? *found : NULL;
}
