/* Drops launches: all of them if the build fails, else all but the one that fails. */
#include "reduce/passes/list.h"

static void keep_range(struct kernel_case *c, const struct edit *e)
{
    for (size_t i = c->n_launches; i-- > 0;)
        if (i < e->numbers[0] || i >= e->numbers[1])
            case_remove_launch(c, i);
}

static void offer(const struct analysis *s, struct edits *out, size_t first, size_t end,
                  double risk)
{
    const size_t dropped = s->c->n_launches - (end - first);
    struct edit *e = edit_new(out, NO_TOKEN, (s->c->n_launches << 40) + (first << 20) + end);
    e->change = keep_range;
    e->numbers[0] = first;
    e->numbers[1] = end;
    e->touches = TOUCHES_ALL;
    e->bonus = (double)s->tokens->count * (double)dropped / (double)s->c->n_launches;
    e->risk = risk;
}

static void propose(const struct analysis *s, struct edits *out)
{
    const size_t count = s->c->n_launches, failing = s->spot.launch;
    if (count > 0 && s->spot.in_build)
        offer(s, out, 0, 0, 1);
    if (count < 2 || s->spot.in_build)
        return;
    offer(s, out, failing, failing + 1, 1);
    /* An earlier launch may have set the failure up. */
    offer(s, out, 0, failing + 1, 10);
    offer(s, out, (failing + 1) / 2, count, 50);
    offer(s, out, 1, count, 50);
}

const struct pass pass_launches = { "launches", propose, .hazard = 0.01 };
