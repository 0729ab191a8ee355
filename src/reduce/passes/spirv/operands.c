/* Replaces a value by one of the same type that it is made from. */
#include "reduce/passes/spirv/edits.h"

#define DEPTH_MAX 3

struct search {
    struct edits *out;
    const struct weights *weights;
    const struct instruction *value;
};

static void look_at(const struct search *x, const struct instruction *user, uint32_t depth)
{
    for (uint32_t k = 0; k < user->count; k++) {
        const struct instruction *operand = user->named[k];
        if (!operand || !operand->type || operand >= user ||
            instruction_is(operand, "Function Undef"))
            continue;
        if (operand->type == x->value->type) {
            struct edit *e =
                edit_new(x->out, x->value->first, x->out->analysis->ids[operand->first]);
            edit_make_same(e, x->value, operand);
            e->swept +=
                MAX(weight_below(x->weights, x->value) - weight_of_operand(x->weights, user, k), 0);
            e->risk = (operand->function ? 1 : 2) * (instruction_is(user, "Phi") ? 2 : 1);
        } else if (depth < DEPTH_MAX && operand->block && !instruction_is(operand, "Phi Load")) {
            look_at(x, operand, depth + 1);
        }
    }
}

static void propose(const struct analysis *s, struct edits *out)
{
    AUTO_WEIGHTS w;
    weights_find(s->module, &w);
    FOR_INSTRUCTIONS (i, s->module)
        if (instruction_is_computed(i) && !instruction_is(i, "Load"))
            look_at(&(const struct search){ out, &w, i }, i, 1);
}

const struct pass pass_spirv_operands = { "operands", propose, NEEDS_MODULE, .hazard = 0.15,
                                          .density = 2.5 };
