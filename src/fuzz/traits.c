#include "fuzz/traits.h"

#include "culprit/constructs.h"

static void add_trait(struct traits *t, uint32_t trait)
{
    t->bits[trait / 64] |= UINT64_C(1) << trait % 64;
}

static void add_name(struct traits *t, const char *name)
{
    uint32_t hash = 0;
    for (; name && *name; name++)
        hash = (hash ^ (uint8_t)*name) * UINT32_C(0x01000193);
    add_trait(t, 64 + (hash >> 8) % (TRAIT_COUNT - 64));
}

struct traits traits_of_kernel(const struct tree *tree, uint64_t features)
{
    AUTO_CONSTRUCTS constructs = { 0 };
    constructs_find(tree, &constructs);
    struct traits t = { { features } };
    for (size_t i = 0; i < constructs.count; i++)
        add_name(&t, constructs.items[i].name);
    return t;
}

void traits_add_names(struct traits *t, const json_t *names)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        add_name(t, json_string_value(json_array_get(names, i)));
}

void traits_add_words(struct traits *t, const char *words)
{
    AUTO_STRINGS list = { 0 };
    strings_split(&list, words, " ");
    for (size_t i = 0; i < list.count; i++)
        add_name(t, list.items[i]);
}

struct traits traits_single(uint32_t trait)
{
    struct traits t = { { 0 } };
    add_trait(&t, trait);
    return t;
}

bool traits_have(const struct traits *t, uint32_t trait)
{
    return t->bits[trait / 64] >> trait % 64 & 1;
}

bool traits_contain(const struct traits *all, const struct traits *some)
{
    for (size_t i = 0; i < TRAIT_WORDS; i++)
        if (some->bits[i] & ~all->bits[i])
            return false;
    return true;
}

bool traits_overlap(const struct traits *a, const struct traits *b)
{
    for (size_t i = 0; i < TRAIT_WORDS; i++)
        if (a->bits[i] & b->bits[i])
            return true;
    return false;
}

bool traits_are_empty(const struct traits *t)
{
    return traits_contain(&(struct traits){ { 0 } }, t);
}
