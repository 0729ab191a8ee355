/* Sends a case of OpenCL C in another language, without the faults of what translates it. */
#pragma once

#include "check/answer.h"
#include "check/checker.h"

/*
 * *ret is a new case in that language. If that would not be valid, or would give other results on
 * the checker, it is a copy with an obstacle. `v`, which may be NULL, is a finished check of `c`.
 * Fails on a stop request, and if a tool is missing.
 */
int via_translate(struct checker *checker, const struct language *to, const struct kernel_case *c,
                  const struct check *v, struct kernel_case **ret, struct error *error);

/* SPIR-V's part in that. The result is positive if the error is an obstacle. */
int via_spirv(const struct kernel_case *c, const struct check *v, struct kernel_case **ret,
              struct error *error);
