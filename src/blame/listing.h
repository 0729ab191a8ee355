/* Reads what LLVM prints under -opt-bisect-limit, -print-before-all and -print-after-all. */
#pragma once

#include "base/str.h"

/* One run of a pass, on one part of the program. */
struct listed_pass {
    char *name;
    char *function;  /* that it runs on, or else the last one before it that had a name; or NULL */
    bool is_machine; /* it comes after the choice of instructions */
};

void listed_pass_clear(struct listed_pass *p);
#define AUTO_LISTED_PASS AUTO(listed_pass_clear) struct listed_pass

/* The number of the last pass that ran. */
uint32_t listing_count(const char *log);
/* False if none of that number ran. */
bool listing_find(const char *log, uint32_t number, struct listed_pass *ret);
/* Whether the text is in the line of that pass, or before it. */
bool listing_has_before(const char *log, uint32_t number, const char *text);
/* The IR around that pass, or with 0 the first, without metadata. Sets both or neither. */
void listing_sides(const char *log, uint32_t number, char **ret_before, char **ret_after);
