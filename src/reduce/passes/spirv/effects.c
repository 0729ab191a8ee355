/* Deletes a store, a call, a barrier or the like. */
#include "reduce/passes/spirv/edits.h"

static bool writes_wrong_argument(const struct analysis *s, const struct instruction *kernel,
                                  const struct instruction *i)
{
    return kernel && s->spot.in_argument &&
           pointer_root(instruction_operand(i, 0)) == kernel + 1 + s->spot.argument;
}

/* The first store to a variable is most likely read. */
static bool initialises(const struct instruction *i)
{
    const struct instruction *variable = variable_written_by(i);
    FOR_USES_OF (u, variable ? variable : i)
        if (variable && instruction_is(u->by, "Store"))
            return u->by == i;
    return variable != NULL;
}

static void propose(const struct analysis *s, struct edits *out)
{
    AUTO_WEIGHTS w;
    weights_find(s->module, &w);
    const struct instruction *kernel = analysis_kernel(s);
    FOR_INSTRUCTIONS (i, s->module) {
        if (!i->block || i == i->block->end || i->n_users > 0 || !instruction_has_effect(i) ||
            instruction_is(i, "LifetimeStart LifetimeStop SelectionMerge LoopMerge"))
            continue;
        struct edit *e = edit_new(out, i->first, 0);
        edit_remove(e, i);
        e->swept = weight_below(&w, i);
        e->risk = analysis_passed_over(s, i->first)     ? 0.2
                  : writes_wrong_argument(s, kernel, i) ? 10
                  : initialises(i)                      ? 20
                                                        : 1;
    }
}

const struct pass pass_spirv_effects = { "effects", propose, NEEDS_MODULE, .hazard = 0.08,
                                         .density = 1.5 };
