/* All that the sweep of builtins tries on a driver, in order, and cut into programs. */
#pragma once

#include "driver/driver.h"
#include "fuzz/sources/generator/prototypes.h"

enum supply {
    SUPPLY_INPUTS,    /* the operands come from buffers */
    SUPPLY_CONSTANTS, /* they are literals, for the compiler to fold */
    SUPPLY_MIXED,     /* one is a literal, for which the compiler may have a short cut */
    SUPPLY_COUNT,
};

/* One overload, with its operands supplied in one way. */
struct trial {
    struct overload overload;
    enum supply supply;
    uint64_t features; /* in the language that the driver has */
};

/* Neighbours that share a kernel. They have the same supply, width and language. */
struct pack {
    size_t first, count;
};

struct trials {
    struct trial *items;
    size_t count;
    struct pack *packs;
    size_t n_packs;
};

/* Only those of the builtins in `names`, unless that is empty. */
void trials_list(const struct driver *d, const struct strings *names, struct trials *ret);
void trials_clear(struct trials *t);

/* So many work-items each make so many calls. */
uint32_t trial_items(const struct trial *t);
uint32_t trial_calls(const struct trial *t);
/* What its overloads have in common, such as "convert" for every conversion. The caller frees it.
 */
char *prototype_family(const struct prototype *p);
