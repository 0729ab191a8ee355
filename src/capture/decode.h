/* Turns what the layer saw of a launch into a launch of a case. */
#pragma once

#include "base/frame.h"
#include "capture/signature.h"

/*
 * Reads from the capture_launch on. Without parameters in the signature, arguments are bytes. A
 * note is added for each pointer that has memory before it which the case lacks. After a failure,
 * the message says why no case can hold the launch.
 */
int decode_launch(struct frame *message, const struct signature *signature, struct launch *l,
                  struct strings *notes, struct error *error);
