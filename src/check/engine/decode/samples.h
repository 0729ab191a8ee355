/* Which instruction of a function gives the value that the source has at each place. */
#pragma once

#include "check/engine/decode/decoder.h"

/* `sites` are those of the function's instructions. */
void samples_choose(struct decoder *d, const struct site *sites);
