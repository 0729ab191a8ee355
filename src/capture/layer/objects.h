/*
 * What OpenCL cannot be asked: whether eight bytes are a handle, and what a kernel's arguments are.
 * Any thread may call these. A NULL or unknown handle is passed over.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum object_kind {
    OBJECT_UNKNOWN,
    OBJECT_MEMORY,
    OBJECT_SAMPLER,
    OBJECT_KERNEL,
    OBJECT_PROGRAM,
    OBJECT_BINARY, /* a program made from one */
    OBJECT_MODULE, /* or from SPIR-V */
};

/* With one reference, in place of whatever had that address. `number` is a program's. */
void object_add(const void *handle, enum object_kind kind, uint32_t number);
void object_retain(const void *handle);
void object_release(const void *handle);
enum object_kind object_kind(const void *handle);
uint32_t object_number(const void *handle);

enum setting_state { SETTING_ABSENT, SETTING_MADE, SETTING_SVM };

/* One call of clSetKernelArg; or of clSetKernelArgSVMPointer, whose value is the pointer. */
struct setting {
    enum setting_state state;
    size_t size;
    void *value; /* may be NULL */
};

/* The index of what a kernel reaches through no argument. */
#define SETTING_INDIRECT UINT32_MAX

/* Copies the value. */
void kernel_set(const void *kernel, uint32_t index, const struct setting *setting);
/* The caller frees the copy's value. */
struct setting kernel_get(const void *kernel, uint32_t index);
/* For a clone, which has been added. */
void kernel_copy_settings(const void *from, const void *to);
