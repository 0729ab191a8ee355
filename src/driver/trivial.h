/* A kernel that any driver that works at all gets right. */
#pragma once

#include "case/case.h"

#define TRIVIAL_ANSWER 42

/* Its one output is an int. */
extern const struct kernel_case trivial_case;
