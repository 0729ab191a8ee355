/* The blocks of a function, and how control flows between them. */
#pragma once

#include "check/engine/decode/decoder.h"

/* Lists the blocks and instructions, and finds where paths meet again. */
void flow_find(struct decoder *d);
/* Gives a count of turns to each loop with an instruction for which `meets` is true. */
void flow_count_turns(struct decoder *d,
                      bool (*meets)(struct decoder *d, LLVMValueRef instruction));
void flow_clear(struct decoder *d);
