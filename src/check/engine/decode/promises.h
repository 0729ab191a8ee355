/* Adds the ops of engine/promises.h around those of an instruction of a module. */
#pragma once

#include "check/engine/decode/decoder.h"

void promises_enter(struct decoder *d, const struct value *v);
void promises_leave(struct decoder *d, const struct value *v);
/* False if it is no call of a promise: see module.h. */
bool promises_decode_call(struct decoder *d, const struct value *v);
