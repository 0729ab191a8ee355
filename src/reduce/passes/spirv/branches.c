/* Decides a branch: as the trace shows that it always went, or either way. Or returns there. */
#include "reduce/passes/spirv/edits.h"

static bool is_label(const struct instruction *i)
{
    return instruction_is(i, "Label");
}

static bool never_ran(const struct analysis *s, const struct instruction *label)
{
    return analysis_passed_over(s, label->end->first);
}

/* From a block that it no longer goes to, up to the next that it names or else to that one's end.
 */
static double lost_with(const struct instruction *branch, const struct instruction *kept)
{
    double tokens = 0;
    for (uint32_t k = 1; k < branch->count; k++) {
        const struct instruction *lost = branch->named[k];
        if (is_label(lost) && lost != kept && lost > branch)
            tokens = MAX(tokens, (kept > lost ? kept->first : lost->end->last) - lost->first);
    }
    return tokens;
}

static struct edit *offer(struct edits *out, const struct weights *w,
                          const struct instruction *branch, uint32_t operand)
{
    struct edit *e = edit_new(out, instruction_token(branch, operand), 0);
    edit_splice(e, branch->first, branch->last, "OpBranch %s", branch->words[operand]);
    e->swept = weight_below(w, branch) + lost_with(branch, branch->named[operand]);
    return e;
}

/* The operand of the one block that it may have gone to; or 0. */
static uint32_t only_way(const struct analysis *s, const struct instruction *branch)
{
    uint32_t way = 0;
    for (uint32_t k = 1; k < branch->count; k++) {
        if (!is_label(branch->named[k]) || never_ran(s, branch->named[k]))
            continue;
        if (way && branch->named[way] != branch->named[k])
            return 0;
        way = k;
    }
    return way;
}

static bool is_choice(const struct analysis *s, const struct instruction *i)
{
    return instruction_is(i, "BranchConditional Switch") &&
           !(s->spot.in_argument && never_ran(s, i->block));
}

static void propose_untaken(const struct analysis *s, struct edits *out)
{
    AUTO_WEIGHTS w;
    weights_find(s->module, &w);
    FOR_INSTRUCTIONS (i, s->module)
        if (is_choice(s, i) && only_way(s, i))
            offer(out, &w, i, only_way(s, i));
}

static void propose_return(const struct analysis *s, struct edits *out, const struct instruction *i)
{
    const struct instruction *type = i->function->type;
    AUTO_FREE char *zero = analysis_fresh_id(s, i, "zero");
    struct edit *e = edit_new(out, i->first, 1);
    if (instruction_is(type, "TypeVoid"))
        edit_splice(e, i->first, i->last, "OpReturn");
    else
        edit_splice(e, i->first, i->last, "%s = OpConstantNull %s OpReturnValue %s", zero, type->id,
                    zero);
    e->swept = (i->function->end->first - i->last) / 2.0;
    e->risk = s->spot.in_argument ? 6 : 2;
}

/* A loop then runs once. */
static void propose_one_turn(const struct weights *w, struct edits *out,
                             const struct instruction *back)
{
    const struct instruction *test = back->named[0]->end;
    for (uint32_t k = 1; instruction_is(test, "BranchConditional") && k <= 2; k++) {
        if (test->named[k] <= back || instruction_is(test->named[k] + 1, "Phi"))
            continue;
        struct edit *e = edit_new(out, back->first, 2);
        edit_splice(e, test->first, test->last, "OpBranch %s", test->words[3 - k]);
        edit_set_operand(e, back, 0, test->words[k]);
        e->swept = weight_below(w, test) + 20;
    }
}

static void propose(const struct analysis *s, struct edits *out)
{
    AUTO_WEIGHTS w;
    weights_find(s->module, &w);
    FOR_INSTRUCTIONS (i, s->module) {
        const bool goes_back = instruction_is(i, "Branch") && i->named[0] < i;
        if (goes_back && i->named[0]->end != i)
            propose_one_turn(&w, out, i);
        if (goes_back)
            propose_return(s, out, i);
        if (!is_choice(s, i))
            continue;
        const uint32_t way = only_way(s, i);
        for (uint32_t k = 1; k < i->count; k++)
            if (is_label(i->named[k]) && k != way)
                offer(out, &w, i, k)->risk = way || i->named[k] < i ? 8 : 1;
        propose_return(s, out, i);
    }
}

const struct pass pass_spirv_untaken = { "untaken", propose_untaken, NEEDS_MODULE, .hazard = 0.03 };
const struct pass pass_spirv_branches = { "branches", propose, NEEDS_MODULE, .hazard = 0.2,
                                          .density = 2 };
