/* Operators and conversions whose operands have no result. */
#pragma once

#include "check/plugin/run.h"

/* NULL if the instruction has a result whatever its operands. */
check_fn *arithmetic_check_for(const struct site *site, const struct request *request);
/* For casts and for convert_T. */
check_fn arithmetic_check_conversion;
/* Oclgrind would not survive a lane far out of range, so this comes before the instruction. */
void arithmetic_check_lane(struct run *run, struct site *site);
