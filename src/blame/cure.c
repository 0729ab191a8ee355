#include "blame/cure.h"

#include <stdatomic.h>

#include "base/parallel.h"
#include "driver/stacks/list.h"

struct trials {
    const struct strings *switches;
    bool optimised;
    cure_try_fn *attempt;
    void *context;
    enum response unoptimised;
    atomic_size_t first_cure; /* among the switches; their count if there is none */
};

struct job cure_job(const char *setting)
{
    return setting[0] == '-' ? (struct job){ .options = setting }
                             : (struct job){ .env = setting, .keeps_worker = true };
}

static void try_one(void *context, size_t i)
{
    struct trials *t = context;
    if (i == t->switches->count) {
        t->unoptimised =
            t->optimised ? t->attempt(t->context, cure_job(UNOPTIMISED)) : RESPONSE_OTHER;
        return;
    }
    if (i > t->first_cure ||
        t->attempt(t->context, cure_job(t->switches->items[i])) != RESPONSE_CURED)
        return;
    for (size_t first = t->first_cure;
         i < first && !atomic_compare_exchange_weak(&t->first_cure, &first, i);)
        continue;
}

const struct stage_switch *cure_switch(const struct driver *d, const struct cure *cure)
{
    static const struct stage_switch unknown,
        unoptimised = { UNOPTIMISED, .stage = STAGE_OPTIMISER };
    const struct compiler *compiler = compiler_of(d->stack);
    for (size_t i = 0; cure->cured_by && i < ARRAY_SIZE(compiler->switches); i++)
        if (str_eq(compiler->switches[i].setting, cure->cured_by))
            return &compiler->switches[i];
    return str_eq(cure->cured_by, UNOPTIMISED) ? &unoptimised : &unknown;
}

struct cure cure_find(const struct driver *d, const struct kernel_case *c, uint32_t jobs,
                      cure_try_fn *attempt, void *context)
{
    struct trials t = { .switches = &d->switches,
                        .optimised = !str_has_word(c->options, UNOPTIMISED),
                        .attempt = attempt,
                        .context = context,
                        .first_cure = d->switches.count };
    parallel_for(d->switches.count + 1, MAX(jobs, 1), try_one, &t);
    struct cure cure = { .survives = t.unoptimised == RESPONSE_FAILS ? UNOPTIMISED : NULL };
    if (t.first_cure < d->switches.count)
        cure.cured_by = d->switches.items[t.first_cure];
    else if (t.unoptimised == RESPONSE_CURED)
        cure.cured_by = UNOPTIMISED;
    return cure;
}

bool cure_holds(const struct cure *cure, cure_try_fn *attempt, void *context)
{
    return (!cure->survives || attempt(context, cure_job(cure->survives)) == RESPONSE_FAILS) &&
           (!cure->cured_by || attempt(context, cure_job(cure->cured_by)) == RESPONSE_CURED);
}
