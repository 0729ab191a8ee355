#include "check/spirv.h"

#include "check/inspect.h"
#include "check/source.h"
#include "lang/spirv/parse.h"
#include "lang/spirv/tools.h"
#include "lang/spirv/translation.h"

/* The engine holds a module to these, or they promise nothing. */
#define KNOWN_DECORATIONS                                                                          \
    "SpecId CPacked BuiltIn Aliased Volatile Constant Coherent SaturatedConversion FuncParamAttr " \
    "FPRoundingMode FPFastMathMode LinkageAttributes NoSignedWrap NoUnsignedWrap NoContraction "   \
    "UserSemantic"
#define KNOWN_MODES "LocalSize LocalSizeHint VecTypeHint ContractionOff SubgroupSize"

static bool is_known(const struct instruction *decoration)
{
    const char *name = instruction_word(decoration, 1);
    const struct instruction *target = instruction_operand(decoration, 0);
    if (str_eq(name, "Alignment"))
        return instruction_is(target, "Variable FunctionParameter DecorationGroup");
    if (str_eq(name, "Restrict"))
        return instruction_is(target, "FunctionParameter");
    /* The translator takes it for a conversion alone. */
    if (str_eq(name, "FPRoundingMode") && target)
        return strstr(target->op, "Convert") || instruction_is(target, "DecorationGroup");
    return str_has_word(KNOWN_DECORATIONS, name);
}

static bool is_import(const struct instruction *i)
{
    return str_eq(instruction_word(instruction_decoration(i, "LinkageAttributes"), 3), "Import") &&
           !instruction_decoration(i, "BuiltIn");
}

static void inspect_instruction(const struct instruction *i, uint32_t line, struct check *v)
{
    const bool is_unknown = (instruction_is(i, "Decorate DecorateId") && !is_known(i)) ||
                            (instruction_is(i, "ExecutionMode ExecutionModeId") &&
                             !str_has_word(KNOWN_MODES, instruction_word(i, 1)));
    if (is_unknown)
        check_add(v, SEVERITY_DOUBTFUL, KIND_NOT_PORTABLE, line,
                  "the checker cannot tell what %s allows a driver to do; try without it",
                  instruction_word(i, 1));
    else if (i->id && is_import(i))
        check_add(v, SEVERITY_DOUBTFUL, KIND_NOT_PORTABLE, line,
                  "it imports %s, which a driver need not supply; link it first",
                  instruction_word(instruction_decoration(i, "LinkageAttributes"), 2))
            ->excuses = EXCUSES_BUILD;
    else if (instruction_is(i, "MemoryModel") && (str_eq(instruction_word(i, 0), "Logical") ||
                                                  !str_eq(instruction_word(i, 1), "OpenCL")))
        check_add(v, SEVERITY_UNDEFINED, KIND_INVALID_MODULE, line,
                  "OpenCL needs physical addresses and its own memory model");
}

static void inspect_constants(const struct kernel_case *c, struct check *v)
{
    for (size_t i = 0; i < c->constants.count; i++) {
        const struct spec_constant *k = &c->constants.items[i];
        enum scalar scalar;
        if (!spirv_constant_type(c->source, k->id, &scalar))
            check_add(v, SEVERITY_UNDEFINED, "bad-launch", 0,
                      "the module has no specialisation constant %u", k->id);
        else if (scalar_size(scalar) != scalar_size(k->scalar))
            check_add(v, SEVERITY_UNDEFINED, "bad-launch", 0,
                      "specialisation constant %u has %zu bytes, and is given %zu", k->id,
                      scalar_size(scalar), scalar_size(k->scalar));
    }
}

int spirv_inspect(struct checker *checker, const struct kernel_case *c, const struct target *target,
                  struct check *v, struct error *error)
{
    (void)checker;
    (void)target;
    v->options = xstrdup(c->options);
    /* As far as work-groups go, which need not be uniform. */
    v->dialect = (struct dialect){ .options = v->options, .version = 20 };
    const int r = spirv_parse(c->source, &v->tree, error);
    if (r < 0)
        return r;
    const struct diagnostic *d = first_error(v->tree);
    if (d) {
        check_add(v, SEVERITY_UNDEFINED, KIND_INVALID_MODULE, d->line, "%s", d->message);
        check_leave_open(v, CHECK_UNSUPPORTED, xstrdup("the module is not valid"));
        return 0;
    }
    FOR_INSTRUCTIONS (i, v->tree->module)
        inspect_instruction(i, module_line(v->tree->module, i), v);
    const struct instruction *half = module_find_undeclared_half(v->tree->module);
    if (half)
        check_add(v, SEVERITY_DOUBTFUL, KIND_NOT_PORTABLE, module_line(v->tree->module, half),
                  "a value of type half needs OpCapability Float16");
    inspect_constants(c, v);
    v->compiles = v->answer != CHECK_INVALID;
    FOR_CHILDREN (n, v->tree->nodes)
        if (n->kind == NODE_FUNCTION && n->body)
            inspect_recursion(n, v);
    return 0;
}

int spirv_make_bitcode(const struct kernel_case *c, const struct tree *tree, struct buf *bitcode,
                       struct error *error)
{
    AUTO_FREE char *text = spirv_for_translator(tree->module, &c->constants, true);
    return spirv_translate(text, SPIR_OF_2_0, bitcode, error);
}
