/* Loads, stores and the arithmetic of addresses. */
#pragma once

#include "check/engine/decode/decoder.h"

/* Each has its result's slot, if it has a result. */
void decode_load(struct decoder *d, const struct value *v);
void decode_store(struct decoder *d, const struct value *v);
void decode_address(struct decoder *d, const struct value *v);
