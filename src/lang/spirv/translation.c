#include "lang/spirv/translation.h"

#define REAL_ARITHMETIC "FAdd FSub FMul FDiv"
/* Of our own ids, in a format. */
#define PREFIX "%%clbugd_"

const struct spec_constant *spirv_setting_of(const struct instruction *i,
                                             const struct spec_constants *constants)
{
    const struct instruction *id = instruction_decoration(i, "SpecId");
    return id ? spec_constants_find(constants, strtoull(instruction_word(id, 2), NULL, 0)) : NULL;
}

bool spirv_constant_type(const char *text, uint32_t id, enum scalar *ret)
{
    AUTO_ASSEMBLY a;
    assembly_read(text, &a);
    const struct spec_constants one = { &(struct spec_constant){ .id = id }, 1 };
    FOR_INSTRUCTIONS (i, &a.module) {
        struct value_type type;
        if (spirv_setting_of(i, &one)) {
            *ret = type_number(i->type, &type) ? type.scalar : SCALAR_UCHAR;
            return true;
        }
    }
    return false;
}

void spirv_write_frozen(const struct instruction *i, const struct spec_constants *constants,
                        struct buf *out)
{
    const struct spec_constant *set = spirv_setting_of(i, constants);
    struct value_type type;
    if (!instruction_is(i, "SpecConstant")) {
        const bool holds = set ? set->bytes[0] : instruction_is(i, "SpecConstantTrue");
        buf_addf(out, "%s = OpConstant%s %s\n", i->id, holds ? "True" : "False", i->type->id);
        return;
    }
    buf_addf(out, "%s = OpConstant %s ", i->id, i->type->id);
    if (set && type_number(i->type, &type))
        spirv_write_number(type.scalar, set->bytes, out);
    else
        buf_adds(out, instruction_word(i, 0));
    buf_addc(out, '\n');
}

static uint32_t fast_math_of(const struct instruction *i)
{
    static const char *const names[] = { "NotNaN", "NotInf", "NSZ", "AllowRecip", "Fast" };
    const char *mode = instruction_word(instruction_decoration(i, "FPFastMathMode"), 2);
    uint32_t bits = strstr(mode, "Allow") && !str_ends(mode, "AllowRecip") ? MARK_FAST : 0;
    for (uint32_t k = 0; k < ARRAY_SIZE(names); k++)
        bits |= strstr(mode, names[k]) ? 1u << k : 0;
    return bits;
}

/*
 * The translator takes a function that has a kernel's name for that kernel, whatever the entry
 * point does. It reads a merge only just before its branch, and it is a mere hint.
 */
static bool is_left_out(const struct instruction *i)
{
    return instruction_is_debug(i) || instruction_is(i, "SelectionMerge LoopMerge") ||
           instruction_exports_function(i) ||
           (instruction_is(i, "Decorate") && str_eq(instruction_word(i, 1), "SpecId"));
}

static bool may_be_constant(const struct instruction *i)
{
    return i &&
           !instruction_is(
               i, "Load FunctionParameter FunctionCall Phi ExtInst CopyObject " REAL_ARITHMETIC);
}

/* It would fold the operation, and with it a rounding that is open, or a broken promise. */
static bool would_fold(const struct instruction *i)
{
    const bool matters = instruction_is(i, REAL_ARITHMETIC) || fast_math_of(i) ||
                         instruction_decoration(i, "NoSignedWrap") ||
                         instruction_decoration(i, "NoUnsignedWrap");
    return matters && may_be_constant(instruction_operand(i, 0)) && i->named[0]->type &&
           (i->count == 1 || may_be_constant(instruction_operand(i, 1)));
}

static void write_unfolded(const struct instruction *i, struct buf *out)
{
    buf_addf(out, PREFIX "copy%u = OpCopyObject %s %s\n%s = Op%s %s " PREFIX "copy%u", i->first,
             i->named[0]->type->id, i->words[0], i->id, i->op, i->type->id, i->first);
    for (uint32_t k = 1; k < i->count; k++)
        buf_addf(out, " %s", i->words[k]);
    buf_addc(out, '\n');
}

/* It can construct only from constants. Vectors of vectors are left to its refusal. */
static bool is_built_of_members(const struct instruction *i)
{
    return instruction_is(i, "CompositeConstruct") &&
           (!instruction_is(i->type, "TypeVector") ||
            strtoull(instruction_word(i->type, 1), NULL, 0) == i->count);
}

static void write_inserts(const struct instruction *i, struct buf *out)
{
    buf_addf(out, PREFIX "part%u_0 = OpUndef %s\n", i->first, i->type->id);
    for (uint32_t k = 0; k < i->count; k++)
        buf_addf(out, PREFIX "part%u_%u = OpCompositeInsert %s %s " PREFIX "part%u_%u %u\n",
                 i->first, k + 1, i->type->id, i->words[k], i->first, k, k);
    buf_addf(out, "%s = OpCopyObject %s " PREFIX "part%u_%u\n", i->id, i->type->id, i->first,
             i->count);
}

static void write_plain(const struct module *m, const struct instruction *i, struct buf *out)
{
    if (is_built_of_members(i))
        write_inserts(i, out);
    else
        module_write(m, i, out);
}

struct writer {
    const struct module *module;
    struct buf marks; /* the constants that the calls take */
    struct buf code;
};

static void write_mark(struct writer *w, const struct instruction *i)
{
    buf_addf(&w->marks, PREFIX "at%u = OpConstant " PREFIX "int %u\n", i->first,
             module_line(w->module, i) << MARK_LINE_SHIFT | fast_math_of(i));
    buf_addf(&w->code,
             PREFIX "call%u = OpFunctionCall " PREFIX "void " PREFIX "mark " PREFIX "at%u\n",
             i->first, i->first);
}

/* Nothing may stand before a phi, so each is marked after the last, with a copy for the trace. */
static void write_marked(struct writer *w, const struct instruction *i, bool follows_phis)
{
    for (const struct instruction *phi = i->block; follows_phis && phi < i; phi++) {
        if (!instruction_is(phi, "Phi"))
            continue;
        write_mark(w, phi);
        buf_addf(&w->code, PREFIX "copy%u = OpCopyObject %s %s\n", phi->first, phi->type->id,
                 phi->id);
    }
    write_mark(w, i);
    if (would_fold(i))
        write_unfolded(i, &w->code);
    else
        write_plain(w->module, i, &w->code);
}

static void write_functions(struct writer *w, bool marked)
{
    bool follows_phis = false;
    FOR_INSTRUCTIONS (i, w->module) {
        if (!i->function || is_left_out(i))
            continue;
        if (marked && i->block && !instruction_is(i, "Label Phi Variable"))
            write_marked(w, i, follows_phis);
        else
            write_plain(w->module, i, &w->code);
        follows_phis = instruction_is(i, "Phi");
    }
}

/* It names what messages are about, and knows Restrict only as an attribute. */
static void write_notes(const struct module *m, bool marked, struct buf *out)
{
    if (marked)
        buf_addf(out, "OpDecorate " PREFIX "mark LinkageAttributes \"" MARK_FUNCTION "\" Import\n");
    FOR_INSTRUCTIONS (i, m) {
        if (!instruction_is(i, "Variable FunctionParameter") ||
            instruction_decoration(i, "LinkageAttributes"))
            continue;
        AUTO_FREE char *name = instruction_name(i);
        buf_addf(out, "OpName %s \"%s\"\n", i->id, name);
        if (instruction_is(i, "FunctionParameter") && instruction_decoration(i, "Restrict"))
            buf_addf(out, "OpDecorate %s FuncParamAttr NoAlias\n", i->id);
    }
}

char *spirv_for_translator(const struct module *m, const struct spec_constants *constants,
                           bool marked)
{
    const uint32_t version = spirv_version(m->tokens->text);
    struct buf out = { 0 };
    buf_addf(&out, SPIRV_VERSION_COMMENT "1.%u\n", version % 10);
    bool has_notes = false;
    FOR_INSTRUCTIONS (i, m) {
        if (i->function || is_left_out(i))
            continue;
        if (!has_notes && str_starts(i->op, "Type"))
            write_notes(m, marked, &out);
        has_notes |= str_starts(i->op, "Type");
        if (instruction_is(i, "SpecConstant SpecConstantTrue SpecConstantFalse"))
            spirv_write_frozen(i, constants, &out);
        else
            module_write(m, i, &out);
    }
    struct writer w = { .module = m };
    write_functions(&w, marked);
    if (marked)
        buf_addf(&out,
                 "%%clbugd_void = OpTypeVoid\n%%clbugd_int = OpTypeInt 32 0\n"
                 "%%clbugd_type = OpTypeFunction %%clbugd_void %%clbugd_int\n%s"
                 "%%clbugd_mark = OpFunction %%clbugd_void None %%clbugd_type\n"
                 "%%clbugd_place = OpFunctionParameter %%clbugd_int\nOpFunctionEnd\n",
                 buf_text(&w.marks));
    buf_adds(&out, buf_text(&w.code));
    buf_free(&w.marks);
    buf_free(&w.code);
    return buf_take(&out);
}
