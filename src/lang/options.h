/* Build options, as a driver reads them. */
#pragma once

#include "base/str.h"

#define OPTION_LANGUAGE "-cl-std="

enum option_kind {
    OPTION_MACRO = 1 << 0,    /* -D and -U */
    OPTION_INCLUDE = 1 << 1,  /* -I */
    OPTION_WARNING = 1 << 2,  /* -w and -Werror */
    OPTION_STANDARD = 1 << 3, /* the others that OpenCL defines */
    OPTION_VENDOR = 1 << 4,   /* and what only some drivers take, such as -cl-std=CL1.0 */
};

/* Adds each option as it is spelled, quotes and all. "-D X" is one. `text` may be NULL. */
void options_split(const char *text, struct strings *out);
enum option_kind option_kind(const char *option);
/* What follows -D, -U or -I, without its quotes. The caller frees it, as the next. */
char *option_value(const char *option);
/* The options whose kind is among `kinds`. */
char *options_select(const char *text, uint32_t kinds);
/* What follows the last -cl-std=, which is the one that counts; or NULL. The caller frees it. */
char *options_language(const char *text);
bool options_have(const char *text, enum option_kind kind);
/* Whether that version of OpenCL, as in 12, defines them all. */
bool options_are_defined_in(const char *text, uint32_t version);
/* Whether any of `words`, which are separated by blanks, is among them. */
bool options_name(const char *text, const char *words);
/* For what follows -cl-std=. */
bool language_is_cxx(const char *name);
