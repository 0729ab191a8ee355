/* Replaces a value in the kernel by a new argument, which no compiler can fold. */
#include "reduce/passes/spirv/edits.h"

static void propose(const struct analysis *s, struct edits *out)
{
    const struct instruction *kernel = analysis_kernel(s);
    if (!kernel)
        return;
    AUTO_WEIGHTS w;
    weights_find(s->module, &w);
    const uint32_t count = function_count_parameters(kernel);
    const struct instruction *entry = kernel + 1 + count;
    FOR_PARTS (i, kernel) {
        struct value_type type;
        if (!instruction_is_computed(i) || !type_number(i->type, &type) || !analysis_observed(s, i))
            continue;
        AUTO_FREE char *id = analysis_fresh_id(s, i, "value");
        struct edit *e = edit_new(out, i->first, 0);
        edit_retype(e, s, kernel, NULL, i->type);
        edit_splice(e, entry->first, entry->first, "%s = OpFunctionParameter %s %s", id,
                    i->type->id, entry->id);
        edit_splice(e, i->first + 2, i->last, "OpSame %s", id);
        e->swept += 4 + weight_below(&w, i);
        edit_add_argument(e, count, type, analysis_observed(s, i));
    }
}

const struct pass pass_spirv_inputs = { "inputs",      propose,      NEEDS_MODULE,
                                        .hazard = 0.4, .density = 2, .max_tokens = 1500 };
