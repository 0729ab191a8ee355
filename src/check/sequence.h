/* Order-of-evaluation faults beyond clang's -Wunsequenced, which follows plain variables only. */
#pragma once

#include "check/answer.h"

void sequence_inspect(struct check *v);
