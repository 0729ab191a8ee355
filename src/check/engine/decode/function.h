/* One function, from its slots to its last op. */
#pragma once

#include "check/engine/decode/decoder.h"

/* The function has its base. Returns where its slots end. */
int32_t decode_function(struct decoder *d, LLVMValueRef ref, struct function *f);
