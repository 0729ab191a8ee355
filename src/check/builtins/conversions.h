/* What the names of conversions and of stores of halves share. */
#pragma once

#include "check/engine/format.h"

/* That of a suffix such as "_rtz", if the name has one. */
enum rounding rounding_in_name(const char *name, enum rounding otherwise);
