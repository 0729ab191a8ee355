/* Turns what the layer saw of a launch into a launch of a case. */
#pragma once

#include "base/frame.h"
#include "case/case.h"
#include "lang/tree.h"

/*
 * Reads from the capture_launch on. `kernel` gives types to the arguments; without it they are
 * bytes. After a failure, the message says why no case can hold the launch.
 */
int decode_launch(struct frame *message, const struct node *kernel, struct launch *l,
                  struct error *error);
