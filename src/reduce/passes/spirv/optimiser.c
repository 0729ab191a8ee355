/* Has spirv-opt turn variables into values, which halves code that no optimiser has seen. */
#include <math.h>

#include "lang/spirv/settle.h"
#include "lang/spirv/tools.h"
#include "reduce/passes/spirv/edits.h"

static void rewrite(struct kernel_case *c, const struct edit *e)
{
    (void)e;
    AUTO_BUF text = { 0 };
    if (spirv_optimise(c->source, "--ssa-rewrite", &text, NULL) == 0)
        case_set_source(c, spirv_settle(buf_text(&text), NULL));
}

static bool is_only_loaded_and_stored(const struct instruction *variable)
{
    FOR_USES_OF (u, variable)
        if (!use_is_note(u) && (!instruction_is(u->by, "Load Store") || u->operand > 0))
            return false;
    return true;
}

static void propose(const struct analysis *s, struct edits *out)
{
    double tokens = 0;
    FOR_INSTRUCTIONS (i, s->module)
        if (i->function && instruction_is(i, "Variable") && is_only_loaded_and_stored(i))
            FOR_USES_OF (u, i)
                tokens += instruction_size(u->by);
    struct edit *e = edit_new(out, NO_TOKEN, (uint64_t)log2(1 + tokens));
    e->change = rewrite;
    e->rewrites = true;
    e->touches = TOUCHES_OPTIONS;
    e->swept = tokens;
}

const struct pass pass_spirv_optimiser = { "optimiser", propose, NEEDS_MODULE, .hazard = 0.2 };
