/* Constants, and the variables at program scope. */
#pragma once

#include "check/engine/decode/decoder.h"

/* Numbers all of the module's, so that they are the same for each of its kernels. */
void globals_list(struct decoder *d);
/* Returns its number. Takes `name`. */
uint32_t variable_add(struct decoder *d, char *name, enum address_space space, LLVMTypeRef type,
                      uint32_t alignment);
enum address_space space_of_pointer(LLVMTypeRef type);

/* The slot of any operand. Sets `has_failed` if it is a constant that cannot be decoded. */
int32_t slot_of(struct decoder *d, LLVMValueRef ref);
int32_t slot_of_number(struct decoder *d, uint64_t bits);
/* A lane that is unset. */
int32_t slot_of_nothing(struct decoder *d);
/* Whether clang found no value for it, or for a lane other than the fourth of four. */
bool constant_is_poison(LLVMValueRef ref);
