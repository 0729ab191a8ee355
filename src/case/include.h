/* Makes a case stand alone by copying included files into its source. */
#pragma once

#include "case/case.h"

/*
 * `path` is the case's file. An include that is not found stays as it is. The -I options go,
 * unless a macro names an include. Sets the spans. After a failure, the case is good only for
 * freeing.
 */
int case_copy_includes(struct kernel_case *c, const char *path, struct error *error);
