/* Order-of-evaluation faults beyond clang's -Wunsequenced, which follows plain variables only. */
#pragma once

#include "judge/validity.h"

void sequence_inspect(struct validity *v);
