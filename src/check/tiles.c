#include "check/tiles.h"

#include "check/narrow.h"
#include "check/prepare.h"

struct tile {
    struct kernel_case *c;
    struct check *check;
    const uint32_t *writers; /* NULL if the group could not be checked */
};

static void tile_clear(struct tile *t)
{
    check_free(t->check);
    case_free(t->c);
}

static struct tile check_tile(struct checker *checker, const struct target *target,
                              const struct place *p, uint64_t item)
{
    struct tile t = { .c = narrow_to_group(p->c, p->launch, item, NARROW_SPAN) };
    if (!t.c)
        return t;
    const struct check_options options = { .steps = check_usual_steps(t.c),
                                           .target = target,
                                           .writers = true };
    if (check_whole(checker, t.c, &options, &t.check, NULL) == 0)
        t.writers = narrow_writers(t.check, &(struct place){ t.c, 0, p->arg });
    return t;
}

uint64_t tiles_find_writer(struct checker *checker, const struct target *target,
                           const struct place *p, size_t component)
{
    const struct launch *l = &p->c->launches[p->launch];
    AUTO(tile_clear) struct tile first = check_tile(checker, target, p, 0);
    struct tiling tiling = { .whole = l,
                             .group = first.c ? first.c->launches->global : l->global,
                             .writers = first.writers };
    for (uint64_t d = 0, row = 1; first.writers && d < 3; row *= l->global[d++]) {
        if (tiling.group[d] >= l->global[d])
            continue;
        AUTO(tile_clear) struct tile next = check_tile(checker, target, p, tiling.group[d] * row);
        tiling.next[d] = narrow_first_written(next.writers, p);
    }
    return narrow_find_tile(&tiling, p, component);
}
