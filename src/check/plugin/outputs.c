/*
 * An uninitialised value that was stored on its own is a problem. One that came along in a struct
 * or vector matters only if somebody looks at it, so `perturb` changes it and the judge compares.
 */
#include "check/plugin/outputs.h"

#include <llvm-c/Target.h>

#include "check/plugin/address.h"
#include "check/plugin/findings.h"

/* Whether a byte of an array of `type` belongs to no member. */
static bool is_padding(LLVMTargetDataRef layout, LLVMTypeRef type, uint64_t offset)
{
    for (;;) {
        const uint64_t size = LLVMABISizeOfType(layout, type);
        if (size == 0)
            return false;
        offset %= size;
        const LLVMTypeKind kind = LLVMGetTypeKind(type);
        if (kind == LLVMArrayTypeKind) {
            type = LLVMGetElementType(type);
        } else if (kind == LLVMStructTypeKind) {
            const uint32_t member = LLVMElementAtOffset(layout, type, offset);
            offset -= LLVMOffsetOfElement(layout, type, member);
            type = LLVMStructGetTypeAtIndex(type, member);
            if (offset >= LLVMABISizeOfType(layout, type))
                return true;
        } else {
            return offset >= LLVMStoreSizeOfType(layout, type);
        }
    }
}

static void check_pointer(struct run *run, struct object *buffer, size_t at)
{
    uint64_t word;
    if (at % sizeof word != 0 || at + sizeof word > buffer->size)
        return;
    find(run, DEPENDS_ADDRESS, buffer->pointer_store, "a pointer is left in %s",
         object_label(buffer).text);
    memcpy(&word, buffer->data + at, sizeof word);
    word = address_as_seen(run, shadow_space(buffer->shadows[at]), word);
    memcpy(buffer->data + at, &word, sizeof word);
}

static void check_buffer(struct run *run, struct object *buffer)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(run->program.kernel));
    const struct label name = object_label(buffer);
    char use[sizeof name + 16];
    snprintf(use, sizeof use, "ends up in %s", name.text);

    for (size_t i = 0; i < buffer->size; i++) {
        const shadow s = buffer->shadows[i];
        if (shadow_kind(s) == SHADOW_POINTER)
            check_pointer(run, buffer, i);
        if (shadow_kind(s) <= SHADOW_UNSET || is_padding(layout, buffer->type, i))
            continue;
        struct site *origin = &run->program.sites[shadow_detail(s)];
        if (shadow_kind(s) != SHADOW_COPIED) {
            find_use(run, origin, s, use);
            continue;
        }
        find(run, DEPENDS_UNINITIALISED, origin,
             "an uninitialised part of what is copied here %s, at byte %zu", use, i);
        if (run->request.perturb)
            buffer->data[i] ^= 0x55;
    }
}

void outputs_check(struct run *run)
{
    for (size_t i = 0; i < run->buffers->count; i++) {
        struct object *buffer = &run->buffers->items[i];
        if (buffer->marked && buffer->type)
            check_buffer(run, buffer);
        if (buffer->aliased && (buffer->accesses[ACCESS_WRITE] || buffer->accesses[ACCESS_ATOMIC]))
            find(run, GAVE_UP, NULL,
                 "%s is written, and is passed both as a restrict pointer and as another, which "
                 "may be undefined; remove the restrict",
                 object_label(buffer).text);
    }
}
