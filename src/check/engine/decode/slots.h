/*
 * Where each value of a function lives. A variable whose address is never taken lives in slots, and
 * most reads of it are no more than another name for those.
 */
#pragma once

#include "check/engine/decode/decoder.h"

/* Gives the parameters, the variables and the values that outlive their blocks their slots. */
void slots_assign(struct decoder *d);

/* For a store that only sets some lanes of a vector: the instruction that puts them in. Or NULL. */
LLVMValueRef slots_partial_store(const struct decoder *d, LLVMValueRef store);
/* The variable, if the pointer is a promoted one; else NULL. */
struct value *slots_promoted(struct decoder *d, LLVMValueRef pointer);
/* The lanes of a variable's slots. */
uint32_t slots_variable_lanes(const struct decoder *d, const struct value *variable);
