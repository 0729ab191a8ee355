/*
 * Clang's preprocessor would obey every directive, but some are for the driver: pragmas, #error
 * and #include. They are set aside while it expands the macros.
 */
#pragma once

#include "base/buf.h"
#include "lang/lexer.h"

bool has_conditionals(const char *source);
/*
 * Adds the source to `code`, without conditionals and what they skip, and the driver's directives
 * to `aside`. Both keep the source's lines.
 */
void directives_set_aside(const char *source, const struct text_range *skipped, size_t n_skipped,
                          struct buf *code, struct buf *aside);
/* Joins the two, line by line. The caller frees the result. */
char *directives_put_back(const char *code, const char *aside);
