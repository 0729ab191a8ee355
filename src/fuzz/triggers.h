/* The constructs behind a driver's known bugs, as they occur in another kernel. */
#pragma once

#include "base/json.h"
#include "reduce/candidate.h"

/* `cause` is as in a reduction's summary. One with no construct is in no kernel. */
bool triggers_are_in(const struct tree *tree, const json_t *cause);
/* Whether the kernel has them, and they are expressions, which can be taken out. */
bool triggers_can_go(const struct tree *tree, const json_t *cause);
/* The case with an operand or a constant for each expression with one of these names; or NULL. */
struct kernel_case *triggers_take_out(struct candidate *k, const json_t *names);
