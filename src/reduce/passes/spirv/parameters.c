/* Deletes the parameters that a function does not use, with their arguments. */
#include "reduce/passes/spirv/edits.h"

static void remove_arguments(struct kernel_case *c, const struct edit *e)
{
    for (struct launch *l = c->launches; l && l < c->launches + c->n_launches; l++)
        for (size_t k = e->value.count; str_eq(l->kernel, e->name) && k-- > 0;)
            if (e->value.bytes[k])
                launch_remove_arg(l, (uint32_t)k);
}

static void offer(const struct analysis *s, struct edits *out, const struct weights *w,
                  const struct instruction *function, const bool *dropped, uint32_t anchor)
{
    const uint32_t count = function_count_parameters(function);
    struct edit *e = edit_new(out, anchor, count);
    edit_retype(e, s, function, dropped, NULL);
    for (uint32_t k = 0; k < count; k++) {
        if (!dropped[k])
            continue;
        edit_remove(e, function + 1 + k);
        FOR_USES_OF (u, function) {
            if (instruction_is(u->by, "FunctionCall")) {
                edit_set_operand(e, u->by, 1 + k, "");
                e->swept += weight_of_operand(w, u->by, 1 + k);
            }
        }
    }
    if (!function_entry(function))
        return;
    e->change = remove_arguments;
    e->name = spirv_unquote(instruction_word(function_entry(function), 2));
    e->value = (struct data){ { SCALAR_UCHAR, 1 }, count, xmemdup(dropped, count) };
    e->touches = TOUCHES_ARGUMENTS;
}

static void propose_for(const struct analysis *s, struct edits *out, const struct weights *w,
                        const struct instruction *function)
{
    const uint32_t count = function_count_parameters(function);
    AUTO_FREE bool *all = xcalloc(count + 1, sizeof *all);
    AUTO_FREE bool *one = xcalloc(count + 1, sizeof *one);
    uint32_t unused = 0;
    for (uint32_t k = 0; k < count; k++) {
        all[k] = one[k] = function[1 + k].n_users == 0;
        unused += all[k];
        if (one[k])
            offer(s, out, w, function, one, function[1 + k].first);
        one[k] = false;
    }
    if (unused > 1)
        offer(s, out, w, function, all, function->first);
}

static void propose(const struct analysis *s, struct edits *out)
{
    AUTO_WEIGHTS w;
    weights_find(s->module, &w);
    FOR_INSTRUCTIONS (i, s->module)
        if (i->function == i && i->end[-1].block)
            propose_for(s, out, &w, i);
}

const struct pass pass_spirv_parameters = { "parameters", propose, NEEDS_MODULE, .hazard = 0.05,
                                            .insists = true };
