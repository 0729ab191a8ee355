/*
 * A module as a tree, so that what asks about kernels, parameters, builtins or loops need not know
 * the language. A value that is used once is an operand of its user, and any other is a variable.
 * A branch back makes a loop, and one ahead an `if` around the blocks that it may pass over. A node
 * covers the tokens of its own instruction, and not those of its children.
 */
#pragma once

#include "base/error.h"
#include "lang/tree.h"

/* If the module is not valid, the tree has only the error. A negative result means no answer. */
int spirv_parse(const char *text, struct tree **ret, struct error *error);
