/* What a kernel is made of, as a set that is quick to compare: its features and its constructs. */
#pragma once

#include "base/json.h"
#include "lang/tree.h"

/* Constructs are hashed to bits. Two that share one only blur the steering a little. */
enum { TRAIT_COUNT = 1024, TRAIT_WORDS = TRAIT_COUNT / 64 };

struct traits {
    uint64_t bits[TRAIT_WORDS]; /* the first word holds the generator's features */
};

struct traits traits_of_kernel(const struct tree *tree, uint64_t features);
/* Those of constructs, as in the "cause" of a reduction's summary; or settings, or options. */
void traits_add_names(struct traits *t, const json_t *names);
/* The same, with blanks between. `words` may be NULL. */
void traits_add_words(struct traits *t, const char *words);

struct traits traits_single(uint32_t trait);
bool traits_have(const struct traits *t, uint32_t trait);
bool traits_contain(const struct traits *all, const struct traits *some);
bool traits_overlap(const struct traits *a, const struct traits *b);
bool traits_are_empty(const struct traits *t);
