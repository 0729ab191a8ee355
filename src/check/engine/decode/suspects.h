/* Puts the ops that watch a suspect expression around the accesses and calls of its two sides. */
#pragma once

#include "check/engine/decode/decoder.h"

void suspects_index(struct decoder *d);
void suspects_free(struct decoder *d);
/* Before and after the ops of each instruction. */
void suspects_enter(struct decoder *d, LLVMValueRef instruction);
void suspects_leave(struct decoder *d, LLVMValueRef instruction);
