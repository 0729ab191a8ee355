/* Moves a function to its one call. Ids are unique in a module, so its own can stay. */
#include "reduce/passes/spirv/edits.h"

/* Each return becomes a branch to `after`, and a pair of operands for the phi there. */
static void write_body(const struct module *m, const struct instruction *call, const char *after,
                       struct buf *out, struct buf *results)
{
    const struct instruction *callee = call->named[0];
    for (const struct instruction *i = callee + 1; i < callee->end; i++) {
        if (instruction_is(i, "FunctionParameter")) {
            buf_addf(out, "%s = OpSame %s\n", i->id, call->words[i - callee]);
            continue;
        }
        if (i->block == i && !i[-1].block)
            buf_addf(out, "OpBranch %s\n", i->id);
        if (instruction_is(i, "ReturnValue"))
            buf_addf(results, " %s %s", i->words[0], i->block->id);
        if (instruction_is(i, "Return ReturnValue"))
            buf_addf(out, "OpBranch %s\n", after);
        else
            module_write(m, i, out);
    }
}

static void offer(const struct analysis *s, struct edits *out, const struct instruction *call)
{
    AUTO_FREE char *after = analysis_fresh_id(s, call, "after");
    AUTO_BUF text = { 0 };
    AUTO_BUF results = { 0 };
    write_body(s->module, call, after, &text, &results);
    buf_addf(&text, "%s = OpLabel\n", after);
    if (results.length > 0)
        buf_addf(&text, "%s = OpPhi %s%s", call->id, call->type->id, results.data);
    struct edit *e = edit_new(out, call->first, 0);
    edit_splice(e, call->first, call->last, "%s", buf_text(&text));
    edit_remove(e, call->named[0]);
    /* The caller's block now ends in another. */
    edit_splice(e, call->block->end->first, call->block->end->first, "%s",
                s->module->words[call->block->end->first]);
    FOR_USES_OF (u, call->block)
        if (instruction_is(u->by, "Phi"))
            edit_set_operand(e, u->by, u->operand, after);
    e->swept = 4.0 * call->count + 20;
    e->bonus = s->tokens->count / 20.0;
}

static void propose(const struct analysis *s, struct edits *out)
{
    FOR_INSTRUCTIONS (i, s->module)
        if (instruction_is(i, "FunctionCall") && i->named[0]->n_users == 1 &&
            i->named[0]->end[-1].block && i->named[0] != i->function)
            offer(s, out, i);
}

const struct pass pass_spirv_inline = { "inline", propose, NEEDS_MODULE, .hazard = 0.15 };
