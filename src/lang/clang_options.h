/* From a dialect to clang's arguments. Nothing is passed on that is not known to be harmless. */
#pragma once

#include "base/str.h"
#include "lang/dialect.h"

struct clang_options {
    struct strings arguments;
    struct strings macros; /* the options' -D and -U, as directives: "#define N 4" */
    struct strings errors; /* about options that OpenCL does not have */
    bool cxx;              /* the language is C++ for OpenCL */
};

void clang_options_make(const struct dialect *dialect, struct clang_options *ret);
void clang_options_free(struct clang_options *o);
#define AUTO_CLANG_OPTIONS AUTO(clang_options_free) struct clang_options
