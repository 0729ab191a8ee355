/* The instructions that compute a value from others. */
#pragma once

#include "check/engine/decode/decoder.h"

/* It has its result's slot. False if it is no such instruction. */
bool decode_operator(struct decoder *d, const struct value *v);
/* One op like `pattern` for each lane: to = a OP b. */
void emit_lanes(struct decoder *d, op_fn *run, struct operand type, int32_t to, int32_t a,
                int32_t b, struct op pattern);
