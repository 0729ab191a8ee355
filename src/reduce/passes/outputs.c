/* Stops comparing every output but the one that is wrong. */
#include "reduce/passes/list.h"

static void keep_one(struct kernel_case *c, const struct edit *e)
{
    struct launch *l = &c->launches[0];
    for (struct arg *arg = l->args; arg && arg < l->args + l->n_args; arg++)
        if ((!e->numbers[0] || arg->index != e->numbers[1]) && arg->in.bytes)
            arg->output = OUTPUT_NONE;
    if (e->numbers[0])
        l->printed = OUTPUT_NONE;
}

static void propose(const struct analysis *s, struct edits *out)
{
    if (s->c->n_launches != 1)
        return;
    const struct launch *l = &s->c->launches[0];
    size_t others = s->spot.in_argument && l->printed != OUTPUT_NONE;
    for (size_t i = 0; i < l->n_args; i++)
        others += l->args[i].output != OUTPUT_NONE && l->args[i].in.bytes &&
                  !(s->spot.in_argument && l->args[i].index == s->spot.argument);
    struct edit *e = edit_new(out, NO_TOKEN, others);
    e->change = keep_one;
    e->numbers[0] = s->spot.in_argument;
    e->numbers[1] = s->spot.argument;
    e->touches = TOUCHES_ARGUMENTS;
    e->bonus = 10.0 * (double)others;
}

const struct pass pass_outputs = { "outputs", propose, .hazard = 0.05 };
