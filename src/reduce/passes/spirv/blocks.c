/* Joins a block to the one before it, and does without one that only branches on. */
#include "reduce/passes/spirv/edits.h"

static uint32_t count_branches_to(const struct instruction *label)
{
    uint32_t count = 0;
    FOR_USES_OF (u, label)
        count += u->by->block && !instruction_is(u->by, "Phi");
    return count;
}

static void propose_join(struct edits *out, const struct instruction *branch)
{
    const struct instruction *label = branch + 1;
    struct edit *e = edit_new(out, label->first, 0);
    edit_remove(e, branch);
    edit_make_same(e, label, branch->block);
    for (const struct instruction *phi = label + 1; instruction_is(phi, "Phi"); phi++)
        edit_make_same(e, phi, phi->named[0]);
}

static void propose(const struct analysis *s, struct edits *out)
{
    FOR_INSTRUCTIONS (i, s->module) {
        if (!instruction_is(i, "Branch") || analysis_is_pinned(s, i->first))
            continue;
        const struct instruction *to = i->named[0];
        if (to == i + 1 && count_branches_to(to) == 1) {
            propose_join(out, i);
        } else if (!s->pinned && i == i->block + 1 && to != i->block && i->block->n_users > 0 &&
                   !instruction_is(to + 1, "Phi")) {
            struct edit *e = edit_new(out, i->first, 1);
            edit_make_same(e, i->block, to);
            edit_remove(e, i);
            /* The branch to the next block must stay a branch. */
            edit_splice(e, to->first, to->first, "%s", to->id);
        }
    }
}

const struct pass pass_spirv_blocks = { "blocks", propose, NEEDS_MODULE, .hazard = 0.02,
                                        .sweeps = true };
