/* Replaces a value by the constant that the failing work-item had there, or by zero. */
#include "reduce/passes/spirv/edits.h"

static void write_constant(const struct analysis *s, const struct instruction *i,
                           const uint8_t *bytes, struct buf *out)
{
    struct value_type type;
    if (instruction_is(i->type, "TypeBool")) {
        buf_addf(out, "%s = OpConstant%s %s", i->id, bytes && *bytes ? "True" : "False",
                 i->type->id);
        return;
    }
    if (!bytes || !type_number(i->type, &type)) {
        buf_addf(out, "%s = OpConstantNull %s", i->id, i->type->id);
        return;
    }
    AUTO_BUF lanes = { 0 };
    for (uint32_t k = 0; k < type.width; k++) {
        AUTO_FREE char *stem = xasprintf("lane%x_", k);
        AUTO_FREE char *id = type.width > 1 ? analysis_fresh_id(s, i, stem) : xstrdup(i->id);
        buf_addf(out, " %s = OpConstant %s ", id, type.width > 1 ? i->type->words[0] : i->type->id);
        spirv_write_number(type.scalar, bytes + k * scalar_size(type.scalar), out);
        buf_join(&lanes, " ", id);
    }
    if (type.width > 1)
        buf_addf(out, " %s = OpConstantComposite %s %s", i->id, i->type->id, buf_text(&lanes));
}

static bool can_be_null(const struct analysis *s, const struct instruction *type)
{
    return instruction_is(type, "TypeBool TypeInt TypeFloat TypeVector TypeArray TypeStruct") ||
           (s->spot.in_build && instruction_is(type, "TypePointer"));
}

static struct edit *offer(const struct analysis *s, struct edits *out, const struct weights *w,
                          const struct instruction *i, const uint8_t *bytes)
{
    AUTO_BUF text = { 0 };
    write_constant(s, i, bytes, &text);
    struct edit *e = edit_new(out, i->first, bytes != NULL);
    edit_splice(e, i->first, i->last, "%s", buf_text(&text));
    /* Its notes are not for a constant. */
    FOR_USES_OF (u, i)
        if (use_is_note(u) && u->operand == 0)
            edit_remove(e, u->by);
    e->swept = weight_below(w, i);
    e->bonus = 1;
    return e;
}

static void propose(const struct analysis *s, struct edits *out)
{
    AUTO_WEIGHTS w;
    weights_find(s->module, &w);
    FOR_INSTRUCTIONS (i, s->module) {
        const bool is_table = instruction_is(i, "ConstantComposite") && i->n_users > 0;
        if ((!instruction_is_computed(i) && !is_table) || !can_be_null(s, i->type))
            continue;
        const uint8_t *bytes = analysis_observed(s, i);
        if (bytes)
            offer(s, out, &w, i, bytes);
        if (!bytes || instruction_is(i->type, "TypeVector"))
            offer(s, out, &w, i, NULL)->risk = 3;
    }
}

const struct pass pass_spirv_constants = { "constants", propose, NEEDS_MODULE, .hazard = 0.12,
                                           .density = 2 };
