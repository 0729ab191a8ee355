/* Text from a worker, made fit to show. The caller frees each result. */
#pragma once

#include <stdint.h>

/* One line of valid UTF-8, trimmed, with no control character. */
char *text_line(const char *text);
/* The first line of `log` that has `word` in it, or else its last, cut short. May be empty. */
char *text_telling_line(const char *log, const char *word);
/* A C++ name as it was written; any other name as it is. */
char *text_demangled(const char *symbol);
/* "CL_OUT_OF_RESOURCES", or "error -9999". */
char *text_of_status(int32_t status);
