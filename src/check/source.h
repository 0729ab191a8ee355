/* The first half of a check: clang, and our own reading of its tree. */
#pragma once

#include "check/answer.h"
#include "check/checker.h"

/*
 * As the target sees the source; NULL is the zero target. Leaves the answer invalid or unsupported.
 * Fails only on a stop request.
 */
int check_source(struct checker *checker, const struct kernel_case *c, const struct target *target,
                 struct check **ret, struct error *error);

/* OpenCL C's part in that. */
int source_inspect(struct checker *checker, const struct kernel_case *c,
                   const struct target *target, struct check *v, struct error *error);

/* How the driver's compiler sees the case. It borrows from both. */
struct dialect dialect_of_driver(const struct driver *d, const struct kernel_case *c);
/* How a device with every feature sees it, at the version that most have. */
struct dialect dialect_of_case(const struct kernel_case *c);
/* The first error, or NULL. */
const struct diagnostic *first_error(const struct tree *tree);
