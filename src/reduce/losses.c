#include "reduce/losses.h"

/* Once the source is this much smaller, the failure may hang on other things. */
#define SHRINK_TO_FORGET 1.5

struct loss loss_of(const struct base *base, const struct candidate *k)
{
    struct loss loss = { .size = base->tokens.count };
    const struct tree *tree = candidate_tree(k);
    AUTO(table64_free) struct table64 kept = { 0 };
    for (uint32_t i = 0; tree && i < tree->tokens.count; i++) {
        if ((tree->tokens.items[i].kind == TOKEN_WORD || tree->tokens.items[i].kind == TOKEN_ID) &&
            !table64_get(&base->ids, table64_key(k->ids[i])))
            return loss;
        table64_set(&kept, table64_key(k->ids[i]), 1);
    }
    for (uint32_t i = 0; tree && i < base->tokens.count; i++)
        if (!table64_get(&kept, table64_key(base->candidate->ids[i])) &&
            !token_in(&base->tokens, i, "( ) { } ; ,"))
            *PUSH(loss.ids, loss.count) = base->candidate->ids[i];
    return loss;
}

void losses_add(struct losses *all, struct loss loss)
{
    if (loss.count > 0)
        *PUSH(all->items, all->count) = loss;
}

bool losses_cover(const struct losses *all, const struct base *base, const struct loss *loss)
{
    AUTO(table64_free) struct table64 lost = { 0 };
    for (size_t i = 0; i < loss->count; i++)
        table64_set(&lost, table64_key(loss->ids[i]), 1);
    for (const struct loss *old = all->items; old && old < all->items + all->count; old++) {
        bool covers = old->size < SHRINK_TO_FORGET * base->tokens.count, any_left = false;
        for (size_t i = 0; covers && i < old->count; i++) {
            const bool is_left = table64_get(&base->ids, table64_key(old->ids[i]));
            covers = !is_left || table64_get(&lost, table64_key(old->ids[i]));
            any_left |= is_left;
        }
        if (covers && any_left)
            return true;
    }
    return false;
}

void losses_free(struct losses *all)
{
    for (size_t i = 0; i < all->count; i++)
        free(all->items[i].ids);
    free(all->items);
}
