/* The instructions that end a block. */
#pragma once

#include "check/engine/decode/decoder.h"

/* For a branch or a switch. Returns the steps that are left for the next block to account for. */
uint32_t decode_branch(struct decoder *d, uint32_t block, uint32_t steps);
/* When all blocks have their ops. */
void branches_fix(struct decoder *d);
