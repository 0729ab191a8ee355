/* The first half of a module's check: the validator, and what it leaves out. */
#pragma once

#include "check/answer.h"
#include "check/checker.h"

#define KIND_INVALID_MODULE "invalid-module"

/* The language's part in checking: see case/language.h. */
int spirv_inspect(struct checker *checker, const struct kernel_case *c, const struct target *target,
                  struct check *v, struct error *error);
int spirv_make_bitcode(const struct kernel_case *c, const struct tree *tree, struct buf *bitcode,
                       struct error *error);
