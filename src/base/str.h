/* Strings, and lists of them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/mem.h"

/* NULL equals only NULL. */
bool str_eq(const char *a, const char *b);
bool str_starts(const char *s, const char *prefix);
bool str_ends(const char *s, const char *suffix);
/* Whether `word` is one of the blank-separated words of `list`, which may be NULL. */
bool str_has_word(const char *list, const char *word);
/* Cuts white space from both ends, in place. Returns the new start. */
char *str_trim(char *s);
/* All of `s` must be a decimal number no larger than `max`. */
int str_to_u64(const char *s, uint64_t max, uint64_t *ret);
/* A copy that is valid UTF-8: NUL and stray bytes become U+FFFD. */
char *str_utf8(const char *bytes, size_t length);
/* A copy that is safe on a terminal: valid UTF-8, with no control or bidi character but tab and
 * newline. */
char *str_printable(const char *s);

/* Owns its strings. Zero is empty; once written to, `items` ends in NULL, as exec wants. */
struct strings {
    char **items;
    size_t count;
};

void strings_add(struct strings *list, const char *s);
void strings_take(struct strings *list, char *s);
/* Adds a copy of each. `more` may be NULL. */
void strings_add_all(struct strings *list, const struct strings *more);
bool strings_has(const struct strings *list, const char *s);
/* Adds the non-empty pieces of `text`, which may be NULL. */
void strings_split(struct strings *list, const char *text, const char *separators);
char *strings_join(const struct strings *list, const char *separator);
void strings_sort(struct strings *list);
void strings_free(struct strings *list);

#define AUTO_STRINGS AUTO(strings_free) struct strings
