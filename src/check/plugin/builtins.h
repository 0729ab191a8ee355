/* What each builtin does with memory and shadows, and which check it needs. */
#pragma once

#include "check/plugin/site.h"

/* For the call of a function without a body, whose operands are decoded. */
void builtin_decode(struct site *site);
