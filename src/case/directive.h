/* Preprocessor lines, in source from source_mask. */
#pragma once

#include <stdbool.h>

struct directive {
    const char *hash;    /* NULL: the line is no directive */
    char name[16];       /* "include"; cut if it is longer */
    const char *operand; /* the first character after the name that is no blank */
    const char *next;    /* the next line, past any that a backslash joins to this one */
};

/* Reads the line that starts at `line`. */
struct directive directive_at(const char *line);
/* 1 if it opens a conditional, -1 if it closes one, or else 0. */
int directive_nesting(const struct directive *d);
/* Whether its name is `name`, and its operand starts with the identifier `word`. */
bool directive_is(const struct directive *d, const char *name, const char *word);
/* The macro of the include guard that covers the whole text, or NULL. The caller frees it. */
char *directive_find_guard(const char *mask);
