/*
 * What candidates took out of the source and thereby lost the failure. One that takes out all of
 * that and more is not worth a build, whichever edits it was made by.
 */
#pragma once

#include "reduce/base.h"

struct loss {
    uint32_t *ids; /* of tokens */
    size_t count;
    uint32_t size; /* of the source then */
};

/* Zero is empty. */
struct losses {
    struct loss *items;
    size_t count;
};

/* What the candidate lacks of its base. It is empty if code has moved, and is not merely gone. */
struct loss loss_of(const struct base *base, const struct candidate *k);
/* Takes the loss. */
void losses_add(struct losses *all, struct loss loss);
/* Whether it takes all that is left in the base of some earlier one. */
bool losses_cover(const struct losses *all, const struct base *base, const struct loss *loss);
void losses_free(struct losses *all);
