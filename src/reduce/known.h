/* The integers of a source that are the same whenever they are computed, found without a run. */
#pragma once

#include "reduce/analysis.h"

/* Each includes those before it. */
enum knowledge {
    KNOWS_LITERALS,  /* as a compiler's front end does */
    KNOWS_VARIABLES, /* that nothing changes, and parameters that every call sets alike */
    KNOWS_ARGUMENTS, /* of the only launch, which no compiler knows */
};

struct known {
    const struct analysis *analysis;
    enum knowledge knowledge;
    struct known_node *nodes;
    uint32_t depth;
};

void known_init(struct known *k, const struct analysis *s, enum knowledge knowledge);
void known_clear(struct known *k);
#define AUTO_KNOWN AUTO(known_clear) struct known

/* Of an expression, a variable or a parameter, sign-extended if its type is signed. */
bool known_value(struct known *k, const struct node *n, uint64_t *ret);
