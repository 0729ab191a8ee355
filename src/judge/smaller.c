#include "judge/smaller.h"

#include "check/narrow.h"
#include "check/prepare.h"
#include "check/tiles.h"

bool smaller_is_wanted(const struct runs *h, const struct witness *w)
{
    return w->check->answer == CHECK_TOO_LARGE && !h->options->confirming &&
           !h->options->keeps_launches;
}

/* NULL if no other run differs. */
static struct kernel_case *most_doubtful_group(const struct runs *h, const struct witness *w)
{
    struct gap widest = { 0 };
    for (const struct place *p = h->places; p && p < h->places + h->n_places; p++) {
        const uint8_t *got = p->arg ? place_actual(p, w->execution) : NULL;
        narrow_widen(&widest, p, got, place_expected(p));
        narrow_widen(&widest, p, got, place_actual(p, w->unoptimised));
        FOR_WITNESSES (o, h)
            narrow_widen(&widest, p, got, o == w ? NULL : place_actual(p, o->execution));
    }
    return widest.place ? narrow_to_group(h->c, widest.place->launch,
                                          tiles_find_writer(&h->helpers->checker, NULL,
                                                            widest.place, widest.component),
                                          NARROW_SPAN)
                        : NULL;
}

/* One work-group, and then one of at most a few items. False if the launches are that small. */
static bool shrink_launches(struct kernel_case *c, uint64_t most_items)
{
    bool changed = false;
    for (struct launch *l = c->launches; l && l < c->launches + c->n_launches; l++) {
        for (size_t d = 0; d < 3; d++) {
            const uint64_t size = MIN(l->has_local ? l->local[d] : l->global[d], most_items);
            changed |= size != l->global[d];
            l->global[d] = size;
            l->local[d] = l->has_local ? size : l->local[d];
        }
    }
    return changed;
}

void smaller_list(const struct runs *h, const struct witness *w, bool has_failed,
                  struct kernel_case *ret[static SMALLER_MAX])
{
    static const uint64_t most_items[SMALLER_MAX - 1] = { 256, 8, 1 };
    ret[0] = most_doubtful_group(h, w);
    AUTO_CASE *smaller = case_copy(h->c);
    for (size_t i = 0; i < ARRAY_SIZE(most_items); i++) {
        const bool is_new = (ret[0] || has_failed) && shrink_launches(smaller, most_items[i]);
        ret[i + 1] = is_new ? case_copy(smaller) : NULL;
    }
    for (size_t i = 0; i < SMALLER_MAX; i++)
        if (ret[i])
            case_forget_expectations(ret[i]);
}
