/* Jumps and calls. Each that ends a block adds its number to the work-item's steps. */
#pragma once

#include "check/engine/run.h"

op_fn op_jump;
/* See branch.h. */
op_fn op_if, op_switch;
/* x is the function, and y the slots of the arguments. The variant says that `to` is used. */
op_fn op_call;
/* The op's lanes at `a` are the result. x is the cause, should they be blank. */
op_fn op_return;
op_fn op_unreachable, op_recursion;
