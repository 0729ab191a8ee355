/* The little that loading and writing need to know about kernel source. */
#pragma once

#include "case/case.h"
#include "lang/tree.h"

/* The line that `at` is on. */
uint32_t source_line(const char *source, const char *at);
/* The length of the identifier or number at `at`. */
size_t source_word_length(const char *at);
/* The first place where `word` is not part of a longer identifier, or NULL. */
const char *source_find_word(const char *source, const char *word);
/*
 * The source as a written case holds it, with the same meaning: no blank lines at either end, and
 * nothing that piglit would take for the end of the header.
 */
char *source_for_writing(const char *source);
enum arg_kind parameter_kind(const struct node *parameter);
