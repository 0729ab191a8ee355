/* Replaces a load by what was last stored there, and a lane by what was put into it. */
#include "reduce/passes/spirv/edits.h"

#define LOOK_BACK 400

static bool same_address(const struct instruction *a, const struct instruction *b, uint32_t depth)
{
    bool same = a && b && depth < 4 && a->block && a->type == b->type && str_eq(a->op, b->op) &&
                a->count == b->count && !instruction_is(a, "Variable Load Phi FunctionCall");
    for (uint32_t k = 0; same && k < a->count; k++)
        same = same_address(a->named[k], b->named[k], depth + 1);
    return same || a == b;
}

static const struct instruction *last_stored(const struct instruction *load)
{
    for (const struct instruction *i = load; i > load->function && load - i < LOOK_BACK; i--)
        if (instruction_is(i, "Store") && same_address(i->named[0], load->named[0], 0))
            return i->named[1];
    return NULL;
}

static const struct instruction *lane_of(const struct instruction *extraction)
{
    const struct instruction *whole = extraction->named[0];
    while (instruction_is(whole, "CompositeInsert") && whole->named[1] < whole &&
           !str_eq(whole->words[2], extraction->words[1]))
        whole = whole->named[1];
    if (instruction_is(whole, "CompositeInsert"))
        return whole->named[0];
    return instruction_is(whole, "CompositeConstruct ConstantComposite")
               ? instruction_operand(whole, (uint32_t)strtoul(extraction->words[1], NULL, 0))
               : NULL;
}

static void propose(const struct analysis *s, struct edits *out)
{
    FOR_INSTRUCTIONS (i, s->module) {
        const struct instruction *value = !instruction_is_computed(i)             ? NULL
                                          : instruction_is(i, "Load")             ? last_stored(i)
                                          : instruction_is(i, "CompositeExtract") ? lane_of(i)
                                                                                  : NULL;
        if (!value || value->type != i->type)
            continue;
        struct edit *e = edit_new(out, i->first, s->ids[value->first]);
        edit_make_same(e, i, value);
        e->swept += instruction_size(i);
        e->risk = !value->block || value->block == i->block ? 1 : 5;
    }
}

const struct pass pass_spirv_loads = { "loads", propose, NEEDS_MODULE, .hazard = 0.04 };
