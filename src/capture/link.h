/* Each language's way to make one case of the programs that an application has linked. */
#pragma once

#include "case/case.h"

int link_sources(const struct kernel_case *const *parts, size_t count, struct kernel_case *c,
                 struct error *error);
int link_modules(const struct kernel_case *const *parts, size_t count, struct kernel_case *c,
                 struct error *error);
