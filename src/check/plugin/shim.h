/* The line between Oclgrind's C++ and our C: the events that come in, the questions that go out. */
#pragma once

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* SPIR's numbers. Constant memory is a part of Oclgrind's global memory. */
enum space { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_LOCAL };

/* A value: `count` lanes of `size` bytes. Writing to a result changes what the kernel sees. */
struct lanes {
    uint32_t size, count;
    uint8_t *data;
};

struct range {
    uint32_t dimensions;
    uint64_t global[3], local[3], offset[3];
};

struct declaration {
    LLVMValueRef storage;
    const char *name;
    LLVMMetadataRef block; /* NULL if the variable lives as long as its function */
    bool is_const, is_parameter;
};

struct image_layout {
    bool normalised;  /* its channels are integers that stand for fractions */
    uint32_t axes;    /* the coordinates that are not an array's index */
    uint64_t size[4]; /* along each coordinate, that index included */
};

/* Events. Those that return false stop the launch. */
void on_buffer_created(uint64_t address, uint8_t *data, size_t size, bool initialised);
void on_buffer_written(uint64_t address, size_t size);
void on_buffer_released(uint64_t address);
void on_launch_begin(LLVMValueRef kernel, const char *source, const struct range *range);
void on_launch_end(void);
void on_group_begin(const uint64_t id[3], const uint64_t size[3]);
void on_barrier(bool local_fence, bool global_fence);
/* Another work-item runs from here on; NULL is the group itself, which does the async copies. */
void on_switch(const uint64_t local_id[3]);
void on_item_end(void);
/* These two come before the access, and before the event of its instruction. */
bool on_load(LLVMValueRef instruction, enum space space, uint64_t address, size_t size);
bool on_store(LLVMValueRef instruction, enum space space, uint64_t address, size_t size,
              uint8_t *data);
bool on_executed(LLVMValueRef instruction, struct lanes result);
/* `instruction` may be NULL. */
void on_diagnostic(LLVMValueRef instruction, const char *message);

/* Questions about the running work-item. */
struct lanes shim_value(LLVMValueRef value);
/* The private or local buffer that starts at `address`; NULL if there is none. */
uint8_t *shim_buffer(enum space space, uint64_t address, size_t *ret_size);
struct image_layout shim_image(LLVMValueRef image);

/* Questions about the program that LLVM's C interface does not answer. */
struct lanes shim_shape(LLVMValueRef value);
bool shim_no_signed_wrap(LLVMValueRef instruction);
struct declaration shim_declaration(LLVMValueRef call);
/* True also if the instruction has no place. */
bool shim_in_block(LLVMValueRef instruction, LLVMMetadataRef block);

#ifdef __cplusplus
}
#endif
