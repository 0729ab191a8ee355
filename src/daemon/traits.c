#include "daemon/traits.h"

#include "judge/constructs.h"

static void add_trait(struct traits *t, uint32_t trait)
{
    t->bits[trait / 64] |= UINT64_C(1) << trait % 64;
}

static void add_name(struct traits *t, const char *name, size_t length)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (uint8_t)name[i]) * UINT32_C(0x01000193);
    add_trait(t, 64 + (hash >> 8) % (TRAIT_COUNT - 64));
}

/* A builtin's bug seldom keeps to one type, so "hadd on int" is "hadd". */
static void add_constructs(struct traits *t, const struct strings *names, bool with_types)
{
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i], *type = with_types ? NULL : strstr(name, " on ");
        add_name(t, name, type ? (size_t)(type - name) : strlen(name));
    }
}

struct traits traits_of_kernel(const struct tree *tree, uint64_t features)
{
    AUTO(constructs_clear) struct constructs c = { 0 };
    constructs_find(tree, &c);
    struct traits t = { { features } };
    add_constructs(&t, &c.marked, false);
    add_constructs(&t, &c.plain, true);
    /* Nested loops are loops too. */
    if (strings_has(&c.marked, "nested loops"))
        add_name(&t, "a loop", strlen("a loop"));
    return t;
}

static struct traits shared(struct traits a, const struct traits *b)
{
    for (size_t i = 0; i < TRAIT_WORDS; i++)
        a.bits[i] &= b->bits[i];
    return a;
}

struct traits traits_of_cause(const struct tree *reduced, const struct tree *original)
{
    const struct traits before = traits_of_kernel(original, 0);
    AUTO(constructs_clear) struct constructs c = { 0 };
    constructs_find(reduced, &c);
    struct traits marked = { { 0 } };
    add_constructs(&marked, &c.marked, false);
    marked = shared(marked, &before);
    return traits_are_empty(&marked) ? shared(traits_of_kernel(reduced, 0), &before) : marked;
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

bool traits_are_empty(const struct traits *t)
{
    return traits_contain(&(struct traits){ { 0 } }, t);
}
