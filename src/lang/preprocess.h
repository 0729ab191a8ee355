/* The preprocessor's work, given what clang has decided about the conditionals. */
#pragma once

#include "base/error.h"
#include "lang/lexer.h"

bool has_conditionals(const char *source);
/*
 * `prelude` holds directives to obey first. Fails with -EINVAL on a macro's use that clang would
 * refuse, and with -E2BIG on one that grows without measure.
 */
int preprocess(const char *source, const char *prelude, const struct text_range *skipped,
               size_t n_skipped, char **ret, struct error *error);
