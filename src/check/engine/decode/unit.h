/* Clang, and what LLVM's C interface does not give. */
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct unit;

/*
 * To IR that no pass has touched, but with the marks that clang makes for an optimiser. NULL if it
 * has errors; the caller frees the text of the first.
 */
struct unit *unit_compile(const char *source, const char *const *arguments, size_t count,
                          uint32_t *ret_line, char **ret_error);
/* The same from bitcode that another compiler made. */
struct unit *unit_read(const void *bitcode, size_t size, char **ret_error);
void unit_free(struct unit *unit);
LLVMModuleRef unit_module(const struct unit *unit);

struct declaration {
    LLVMValueRef address;
    const char *name;
    size_t name_length;
    /* Of a const variable: where its initialiser ends. Else 0. */
    uint32_t last_line, last_column;
};

/* False if the instruction declares no variable. */
bool unit_declaration(const struct unit *unit, LLVMValueRef instruction, struct declaration *ret);

/* For + - and *: whether overflow is undefined, as it is for vectors with a sign too. */
bool ir_must_not_wrap(LLVMValueRef instruction);
/* The same without a sign. Both are for << too. */
bool ir_must_not_carry(LLVMValueRef instruction);

struct fast_math {
    bool not_nan, not_infinite, no_sign, unsafe;
};

struct fast_math ir_fast_math(LLVMValueRef instruction);
bool ir_may_contract(LLVMValueRef instruction);
/* An operand of a function's metadata; NULL or 0 if there is none. The text has no NUL. */
const char *ir_metadata_text(LLVMValueRef function, const char *kind, uint32_t index,
                             size_t *ret_length);
uint64_t ir_metadata_number(LLVMValueRef function, const char *kind, uint32_t index);
/* 0 if it has none. */
uint32_t ir_parameter_alignment(LLVMValueRef parameter);
uint32_t ir_argument_alignment(LLVMValueRef call, uint32_t index);
/* Of what a parameter that is `byval` or `sret` points to; else NULL. */
LLVMTypeRef ir_parameter_pointee(LLVMValueRef parameter);
/* The bits of a floating constant, and of a 128-bit one. */
uint64_t ir_real_constant(LLVMValueRef constant);
void ir_wide_constant(LLVMValueRef constant, uint64_t *ret_words);
/* The variable that a constant pointer points into, and how far; NULL for anything else. */
LLVMValueRef ir_constant_base(LLVMModuleRef module, LLVMValueRef pointer, int64_t *ret_offset);

#ifdef __cplusplus
}
#endif
