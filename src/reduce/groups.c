#include "reduce/groups.h"

#include "check/narrow.h"

/* The search shrinks a smaller launch well enough by itself. */
#define LARGE_ITEMS 1024

bool launch_is_large(const struct launch *l)
{
    return launch_items(l) >= LARGE_ITEMS;
}

struct candidate *groups_take(struct oracle *o, const struct kernel_case *c, size_t launch,
                              uint64_t item, uint64_t span)
{
    AUTO_CASE *group = narrow_to_group(c, launch, item, span);
    return group ? candidate_new(group->language->make_plain(o->helpers, o->options->driver, group))
                 : NULL;
}

/* Takes the place of *k if the launch, cut down to that work-item's group, fails alike. */
static bool narrows(struct oracle *o, struct candidate **k, uint64_t item, uint64_t span)
{
    AUTO_CANDIDATE *narrow = groups_take(o, (*k)->c, (*k)->spot.launch, item, span);
    if (!narrow || oracle_try(o, narrow) != TRIAL_SAME)
        return false;
    candidate_free(*k);
    *k = MOVE(narrow);
    oracle_fit_steps(o, *k);
    return true;
}

/* Where no element says which work-item fails, the launch is halved until one group is left. */
static uint64_t find_failing_item(struct oracle *o, const struct candidate *k)
{
    const struct launch *whole = &k->c->launches[k->spot.launch];
    uint64_t item = 0, stride = launch_items(whole);
    AUTO_CASE *part = case_copy(k->c);
    struct launch *l = &part->launches[k->spot.launch];
    for (size_t d = 3; d-- > 0;) {
        const uint64_t unit = l->has_local ? MAX(l->local[d], 1) : 1;
        uint64_t passes = 0, fails = (whole->global[d] - 1) / unit + 1;
        while (fails - passes > 1) {
            const uint64_t groups = (passes + fails) / 2;
            l->global[d] = groups * unit;
            AUTO_CANDIDATE *half = candidate_new(case_copy(part));
            *(oracle_try(o, half) == TRIAL_SAME ? &fails : &passes) = groups;
        }
        l->global[d] = MIN(fails * unit, whole->global[d]);
        stride /= whole->global[d];
        item += (fails - 1) * unit * stride;
    }
    return item;
}

void groups_narrow(struct oracle *o, struct candidate **k)
{
    const struct spot spot = (*k)->spot;
    if (spot.in_build || spot.launch >= (*k)->c->n_launches ||
        !launch_is_large(&(*k)->c->launches[spot.launch]))
        return;
    const bool has_local = (*k)->c->launches[spot.launch].has_local;
    if (narrows(o, k, spot.item, 1) || (!has_local && narrows(o, k, spot.item, NARROW_SPAN)))
        return;
    if (!spot.in_argument && o->failure.outcome != OUTCOME_HANG)
        narrows(o, k, find_failing_item(o, *k), NARROW_SPAN);
}
