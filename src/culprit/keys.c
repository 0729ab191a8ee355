#include "culprit/keys.h"

enum strength { SUGGESTS, WEAK, STRONG, STRONGEST };

static const struct {
    const char *name;
    enum strength strength;
} kinds[] = {
    [KEY_CONSTRUCT] = { "construct", SUGGESTS }, [KEY_CASE] = { "case", WEAK },
    [KEY_KERNEL] = { "kernel", WEAK },           [KEY_HANG] = { "hang", WEAK },
    [KEY_SIGNATURE] = { "signature", STRONG },   [KEY_CULPRIT] = { "culprit", WEAK },
    [KEY_SHARED] = { "shared", WEAK },           [KEY_FIX] = { "fix", STRONGEST },
};

const char *key_kind_name(enum key_kind kind)
{
    return kinds[kind].name;
}

enum key_kind key_kind_named(const char *name)
{
    size_t kind = ARRAY_SIZE(kinds) - 1;
    while (kind > KEY_CONSTRUCT && !str_eq(name, kinds[kind].name))
        kind--;
    return (enum key_kind)kind;
}

bool key_joins(const struct key *key)
{
    return kinds[key->kind].strength > SUGGESTS;
}

void keys_take(struct keys *keys, enum key_kind kind, char *text)
{
    struct key *key = PUSH(keys->items, keys->count);
    key->kind = kind;
    key->text = text;
}

void keys_free(struct keys *keys)
{
    while (keys->count > 0)
        free(keys->items[--keys->count].text);
    free(MOVE(keys->items));
}

json_t *keys_json(const struct keys *keys)
{
    json_t *texts = json_array();
    for (size_t i = 0; i < keys->count; i++)
        if (key_joins(&keys->items[i]))
            json_array_append_new(texts, json_text(keys->items[i].text));
    return texts;
}

/* An offset into a library changes with every build, so it cannot tell two faults apart. */
static const char *skip_offset(const char *s)
{
    return str_starts(s, "+0x") ? s + 3 + strspn(s + 3, "0123456789abcdef") : s;
}

/* A fault can be reached through several passes, but only one release is the first without it. */
static bool are_alike(enum key_kind kind, const char *a, const char *b)
{
    if (kind == KEY_FIX)
        return strncmp(a, b, strcspn(a, ":") + 1) == 0;
    while (*a && *a == *b) {
        a = skip_offset(a + 1);
        b = skip_offset(b + 1);
    }
    return *a == *b;
}

bool keys_part(const struct keys *a, const struct keys *b, enum key_kind shared)
{
    bool differ = false;
    for (size_t i = 0; i < a->count; i++) {
        const struct key *key = &a->items[i];
        for (size_t k = 0; kinds[key->kind].strength > kinds[shared].strength && k < b->count;
             k++) {
            if (b->items[k].kind == key->kind && are_alike(key->kind, key->text, b->items[k].text))
                return false;
            differ |= b->items[k].kind == key->kind;
        }
    }
    return differ;
}
