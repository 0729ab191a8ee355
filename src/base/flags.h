/*
 * Command lines, read by getopt_long from one table that also gives the help. Flags may come before
 * or after operands, as "--name VALUE", "--name=VALUE" or "-n VALUE"; "--" ends them.
 */
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "base/str.h"

struct flag {
    const char *name;  /* without dashes; NULL ends the table */
    char letter;       /* or 0 */
    const char *value; /* its name in the help, such as "FILE"; NULL if it takes none */
    const char *help;
};

struct given_flag {
    const struct flag *flag;
    struct strings values; /* one for each time it was given; "" if it takes none */
};

/* The flags that a program accepts, and what it was given. Zero is empty. */
struct flags {
    struct given_flag *items;
    size_t count;
};

/* Accepts the flags of `table` too. It may be NULL, and must outlive `flags`. */
void flags_accept(struct flags *flags, const struct flag *table);
/* argv[0] is skipped. On a mistake it reads on, so the other flags are still known. */
int flags_parse(struct flags *flags, int argc, char *const *argv, struct strings *operands,
                struct error *error);
void flags_free(struct flags *flags);
#define AUTO_FLAGS AUTO(flags_free) struct flags

bool flags_has(const struct flags *flags, const char *name);
/* The last value given, or NULL. */
const char *flags_value(const struct flags *flags, const char *name);
/* Every value given; never NULL. */
const struct strings *flags_values(const struct flags *flags, const char *name);
/* These leave *value alone if the flag was not given. */
int flags_number(const struct flags *flags, const char *name, uint64_t min, uint64_t max,
                 uint64_t *value, struct error *error);
int flags_duration(const struct flags *flags, const char *name, uint32_t *seconds,
                   struct error *error);

/* One aligned line for each flag. */
void flags_print_help(const struct flags *flags, FILE *out);
