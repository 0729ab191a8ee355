/* Deletes the entry points that no launch runs; with no launch, any. */
#include "reduce/passes/spirv/edits.h"

static bool is_launched(const struct kernel_case *c, const struct instruction *entry)
{
    for (size_t i = 0; i < c->n_launches; i++)
        if (entry_has_name(entry, c->launches[i].kernel))
            return true;
    return false;
}

static void propose(const struct analysis *s, struct edits *out)
{
    size_t count = 0;
    FOR_INSTRUCTIONS (i, s->module)
        count += instruction_is(i, "EntryPoint");
    FOR_INSTRUCTIONS (i, s->module) {
        if (count < 2 || !instruction_is(i, "EntryPoint") || is_launched(s->c, i))
            continue;
        struct edit *e = edit_new(out, i->first, 0);
        edit_remove(e, i);
        FOR_USES_OF (u, i->named[1])
            if (instruction_is(u->by, "ExecutionMode ExecutionModeId"))
                edit_remove(e, u->by);
        e->swept = (double)s->tokens->count / (double)(count + 1);
        e->risk = s->c->n_launches > 0 ? 1 : 100 / (double)count;
    }
}

const struct pass pass_spirv_entries = { "entries", propose, NEEDS_MODULE, .hazard = 0.01 };
