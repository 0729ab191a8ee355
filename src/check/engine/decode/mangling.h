/* IR has no signs, so a builtin's types are read from its mangled name. */
#pragma once

#include "check/engine/call.h"

/* The caller frees it. A name that is not mangled comes back as it is. */
char *mangling_name(const char *mangled);
/* Sets the scalar of each argument, as far as the name tells it. */
void mangling_read_types(const char *mangled, struct call *call);
