/* Deletes what only says something: names, decorations, capabilities, modes and hints. */
#include "lang/spirv/translation.h"
#include "reduce/passes/spirv/edits.h"

/* In a larger module they go by their kind. */
#define ONE_BY_ONE_TOKENS 600

static void forget_constants(struct kernel_case *c, const struct edit *e)
{
    (void)e;
    free(MOVE(c->constants.items));
    c->constants.count = 0;
}

static void propose_freezing(const struct analysis *s, struct edits *out)
{
    struct edit *e = edit_new(out, NO_TOKEN, 0);
    FOR_INSTRUCTIONS (i, s->module) {
        AUTO_BUF text = { 0 };
        if (instruction_is(i, "Decorate") && str_eq(instruction_word(i, 1), "SpecId"))
            edit_remove(e, i);
        if (!instruction_is(i, "SpecConstant SpecConstantTrue SpecConstantFalse"))
            continue;
        spirv_write_frozen(i, &s->c->constants, &text);
        edit_splice(e, i->first, i->last, "%s", buf_text(&text));
    }
    e->change = forget_constants;
}

/* The validator does not mind arithmetic on half without the first. */
static bool must_stay(const struct analysis *s, const struct instruction *i)
{
    const char *name = instruction_word(i, instruction_is(i, "Capability") ? 0 : 1);
    return str_eq(name, "Float16")
               ? module_find_op(s->module, "TypeFloat", "16") != NULL
               : str_has_word("Addresses Kernel BuiltIn SpecId ByVal", name) ||
                     str_has_word("Import ByVal", instruction_word(i, i->count - 1));
}

static void propose_kind(const struct analysis *s, struct edits *out,
                         const struct instruction *first)
{
    struct edit *e = edit_new(out, first->first, 1);
    FOR_INSTRUCTIONS (i, s->module)
        if (instruction_is(i, "Decorate") && str_eq(i->words[1], first->words[1]) &&
            !must_stay(s, i))
            edit_remove(e, i);
}

static bool is_hint(const struct instruction *i)
{
    return instruction_is_debug(i) ||
           instruction_is(i, "LifetimeStart LifetimeStop SelectionMerge LoopMerge Nop");
}

static void propose_hints(const struct analysis *s, struct edits *out)
{
    struct edit *e = edit_new(out, NO_TOKEN, 1);
    FOR_INSTRUCTIONS (i, s->module)
        if (is_hint(i))
            edit_remove(e, i);
    e = edit_new(out, NO_TOKEN, 2);
    FOR_INSTRUCTIONS (i, s->module)
        if (instruction_is(i, "Load Store") && i->count > 2 &&
            str_eq(i->words[i->count - 2], "Aligned"))
            edit_delete(e, i->last - 1, i->last);
    if (s->tokens->items[0].directive && spirv_version(s->c->source) > 10 &&
        str_starts(s->module->words[0], SPIRV_VERSION_COMMENT)) {
        e = edit_new(out, 0, 0);
        edit_splice(e, 0, 0, SPIRV_VERSION_COMMENT "1.0");
        e->bonus = 1;
        e->risk = 10;
    }
}

static void propose(const struct analysis *s, struct edits *out)
{
    propose_freezing(s, out);
    propose_hints(s, out);
    const bool is_small = s->tokens->count < ONE_BY_ONE_TOKENS;
    AUTO_STRINGS kinds = { 0 };
    FOR_INSTRUCTIONS (i, s->module) {
        const bool decorates = instruction_is(i, "Decorate");
        if (decorates && !strings_has(&kinds, i->words[1])) {
            strings_add(&kinds, i->words[1]);
            propose_kind(s, out, i);
        }
        if (instruction_is(i, "Function") && !str_eq(i->words[0], "None")) {
            struct edit *e = edit_new(out, i->first, 0);
            edit_set_operand(e, i, 0, "None");
            e->bonus = 1;
        } else if (instruction_is(i, "Capability Extension") ? s->finishing && !must_stay(s, i)
                   : decorates                               ? is_small && !must_stay(s, i)
                               : instruction_is(i, "ExecutionMode GroupDecorate") ||
                                     (is_small && is_hint(i) && !i->id)) {
            struct edit *e = edit_new(out, i->first, 0);
            edit_remove(e, i);
            e->risk = instruction_is(i, "Capability") ? 15 : 1;
        }
    }
}

const struct pass pass_spirv_notes = { "notes", propose, NEEDS_MODULE, .hazard = 0.05 };
