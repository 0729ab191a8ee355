/*
 * Stores a value that may be wrong already straight to the output, and returns. A large kernel is
 * cut only at a few places, so that the search bisects it.
 */
#include "reduce/passes/spirv/edits.h"

#define CUTS 6
#define EVERY_VALUE_TOKENS 500

/* As the buffer's own pointer, or one of that value's type. */
static void write_store(const struct analysis *s, const struct instruction *value,
                        const struct instruction *output, struct buf *out)
{
    AUTO_FREE char *type = analysis_fresh_id(s, value, "pointer");
    AUTO_FREE char *cast = analysis_fresh_id(s, value, "output");
    AUTO_FREE char *rest = analysis_fresh_id(s, value, "rest");
    const bool fits = instruction_operand(output->type, 1) == value->type;
    if (!fits)
        buf_addf(out, " %s = OpTypePointer CrossWorkgroup %s %s = OpBitcast %s %s", type,
                 value->type->id, cast, type, output->id);
    buf_addf(out, " OpStore %s %s OpReturn %s = OpLabel", fits ? output->id : cast, value->id,
             rest);
}

static bool is_telling(const struct analysis *s, const struct instruction *i)
{
    struct value_type type;
    return instruction_is_computed(i) && type_number(i->type, &type) && analysis_observed(s, i) &&
           !instruction_is(i + 1, "Phi");
}

static void propose(const struct analysis *s, struct edits *out)
{
    const struct instruction *kernel = analysis_kernel(s);
    if (!kernel || !s->spot.in_argument || launch_items(s->c->launches) > 1 ||
        s->spot.argument >= function_count_parameters(kernel))
        return;
    const struct instruction *output = kernel + 1 + s->spot.argument;
    const uint32_t size = kernel->end->last - kernel->first;
    const uint32_t step = s->tokens->count < EVERY_VALUE_TOKENS ? 0 : size / CUTS;
    uint32_t next = kernel->first + step;
    FOR_PARTS (i, kernel) {
        if (i->first < next || !is_telling(s, i) || !instruction_is(output->type, "TypePointer"))
            continue;
        next = i->first + step;
        AUTO_BUF text = { 0 };
        write_store(s, i, output, &text);
        struct edit *e = edit_new(out, i->first, 0);
        edit_splice(e, i->last, i->last, "%s%s", s->module->words[i->last], buf_text(&text));
        e->swept = kernel->end->first - i->last;
        e->touches = TOUCHES_OUTPUTS | TOUCHES_GEOMETRY;
    }
}

const struct pass pass_spirv_observe = { "observe", propose, NEEDS_MODULE, .hazard = 0.8,
                                         .density = 2 };
