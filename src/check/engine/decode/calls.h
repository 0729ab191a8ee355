/* Calls: of the source's functions, of builtins, and of LLVM's own. */
#pragma once

#include "check/engine/call.h"
#include "check/engine/decode/decoder.h"

/* It has its result's slot. */
void decode_call(struct decoder *d, const struct value *v);
/* Whether work-items may meet in it. What it calls must have been surveyed. */
bool call_meets(struct decoder *d, LLVMValueRef instruction);
/* A variable's life begins. */
void emit_declare(struct decoder *d, const struct value *variable);

/* The function that it calls, if the source defines that; else NULL. */
LLVMValueRef called_function(LLVMValueRef instruction);
