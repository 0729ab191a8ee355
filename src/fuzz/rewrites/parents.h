/* The case that a draft starts from. */
#pragma once

#include "fuzz/rewrites/draft.h"

/*
 * Fills in a zeroed draft with a case of the corpus or, `generated` times in a hundred, a random
 * one. It has no macros and no expectations, and all that OpenCL determines of it is compared.
 * Returns 1, though the draft may have no case after all; or 0 if the corpus has none to give.
 */
int parents_draw(struct draft *d, const struct source_request *request, struct random *dice,
                 uint32_t generated, struct error *error);
