/* The little that loading and writing need to know about kernel source. */
#pragma once

#include "base/str.h"

/* The end of the comment or literal that starts at `at`; otherwise, the next character. */
const char *source_skip(const char *at);
/* A copy of the same length and lines, with blanks for comments and all quotes for literals. */
char *source_mask(const char *source);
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
