#include "fuzz/sources/builtins/trials.h"

#include "fuzz/sources/generator/demands.h"

enum {
    INPUT_LANES = 1024,
    CONSTANT_LANES = 16,
    MIXED_LANES = 64,
    MIXED_CALLS = 8,
    /* Every device takes 128 pointers. */
    MAX_BUFFERS = 120,
    /* Some compilers take longer than in proportion over a long kernel. */
    MAX_CALLS = 256,
};

/* The commonest come first, so that a fault of all is found in a form that any driver can run. */
static const enum scalar scalars[] = { SCALAR_INT,   SCALAR_UINT,   SCALAR_FLOAT,  SCALAR_LONG,
                                       SCALAR_ULONG, SCALAR_SHORT,  SCALAR_USHORT, SCALAR_CHAR,
                                       SCALAR_UCHAR, SCALAR_DOUBLE, SCALAR_HALF };
static const uint32_t widths[] = { 1, 2, 3, 4, 8, 16 };

uint32_t trial_items(const struct trial *t)
{
    const uint32_t lanes = t->supply == SUPPLY_INPUTS  ? INPUT_LANES
                           : t->supply == SUPPLY_MIXED ? MIXED_LANES
                                                       : 1;
    return (lanes - 1) / t->overload.type.width + 1;
}

uint32_t trial_calls(const struct trial *t)
{
    return t->supply == SUPPLY_INPUTS  ? 1
           : t->supply == SUPPLY_MIXED ? MIXED_CALLS
                                       : MAX(CONSTANT_LANES / t->overload.type.width, 2);
}

char *prototype_family(const struct prototype *p)
{
    const size_t length = strcspn(p->name, "$");
    return xmemdup(p->name, length - (p->name[length - 1] == '_'));
}

static bool can_supply(const struct prototype *p, uint32_t width, enum supply supply)
{
    const bool loads = strchr("mhH", p->slots[1]);
    if (supply == SUPPLY_MIXED)
        return (width == 1 || width == 4) && p->slots[2] && !strchr("pq", p->slots[2]);
    return supply == SUPPLY_INPUTS || !loads;
}

static bool joins_pack(const struct trials *all, const struct trial *t)
{
    const struct pack *last = &all->packs[all->n_packs - 1];
    const struct trial *first = &all->items[last->first];
    size_t buffers = strlen(t->overload.prototype->slots);
    for (size_t i = 0; i < last->count; i++)
        buffers += strlen(first[i].overload.prototype->slots);
    return first->supply == t->supply && first->overload.type.width == t->overload.type.width &&
           !((first->features ^ t->features) & FEATURES_LANGUAGES) && buffers <= MAX_BUFFERS &&
           (last->count + 1) * trial_calls(t) <= MAX_CALLS;
}

static void add_if_fit(struct trials *all, struct trial t, const struct driver *d)
{
    if (!overload_exists(&t.overload))
        return;
    const uint64_t wanted = features_settle(overload_features(&t.overload));
    t.features = demands_fit(wanted, &d, 1);
    if (__builtin_popcountll(t.features) != __builtin_popcountll(wanted))
        return;
    if (!all->packs || !joins_pack(all, &t))
        PUSH(all->packs, all->n_packs)->first = all->count;
    all->packs[all->n_packs - 1].count++;
    *PUSH(all->items, all->count) = t;
}

static void add_overloads(struct trials *all, const struct prototype *p, uint32_t width,
                          enum supply supply, const struct driver *d)
{
    for (size_t i = 0; i < ARRAY_SIZE(scalars); i++)
        for (size_t k = 0; k < (p->targets ? ARRAY_SIZE(scalars) : 1); k++)
            add_if_fit(all, (struct trial){ { p, { scalars[i], width }, scalars[k] }, supply, 0 },
                       d);
}

void trials_list(const struct driver *d, const struct strings *names, struct trials *ret)
{
    struct trials all = { 0 };
    for (const uint32_t *width = widths; width < widths + ARRAY_SIZE(widths); width++) {
        for (enum supply supply = 0; supply < SUPPLY_COUNT; supply++) {
            for (const struct prototype *p = prototypes; p < prototypes + n_prototypes; p++) {
                AUTO_FREE char *family = prototype_family(p);
                if (can_supply(p, *width, supply) && (!names->count || strings_has(names, family)))
                    add_overloads(&all, p, *width, supply, d);
            }
        }
    }
    *ret = all;
}

void trials_clear(struct trials *t)
{
    free(t->items);
    free(t->packs);
    *t = (struct trials){ 0 };
}
