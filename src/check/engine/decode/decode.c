#include "check/engine/decode/decode.h"

#include <string.h>

#include "base/str.h"
#include "check/engine/decode/calls.h"
#include "check/engine/decode/constants.h"
#include "check/engine/decode/function.h"
#include "check/engine/decode/mangling.h"
#include "check/engine/decode/suspects.h"

void program_free(struct program *p)
{
    for (size_t i = 0; i < p->n_functions; i++) {
        free(p->functions[i]->name);
        free(p->functions[i]->parameters);
        free(p->functions[i]->lasting);
        free(p->functions[i]);
    }
    for (size_t i = 0; i < p->n_variables; i++) {
        free(p->variables[i].bytes);
        free(p->variables[i].patches);
    }
    for (size_t i = 0; i < p->n_types; i++) {
        free(p->types[i].name);
        free(p->types[i].members);
    }
    for (size_t i = 0; i < p->n_owned; i++)
        free(p->owned[i]);
    void *const arrays[] = { p->ops,
                             p->sites,
                             p->functions,
                             p->variables,
                             p->parameters,
                             p->constants,
                             p->loops,
                             p->types,
                             p->accesses,
                             p->owned,
                             p };
    for (size_t i = 0; i < ARRAY_SIZE(arrays); i++)
        free(arrays[i]);
}

#define FOR_INSTRUCTIONS(i, function)                                 \
    for (LLVMBasicBlockRef b_ = LLVMGetFirstBasicBlock(function); b_; \
         b_ = LLVMGetNextBasicBlock(b_))                              \
        for (LLVMValueRef i = LLVMGetFirstInstruction(b_); i; i = LLVMGetNextInstruction(i))

struct survey {
    LLVMValueRef *functions; /* each after all that it calls */
    size_t count, n_instructions;
};

static void survey(struct decoder *d, LLVMValueRef function, struct survey *s)
{
    struct value *v = value_of(d, function);
    v->is_accessed = true;
    FOR_INSTRUCTIONS (i, function) {
        LLVMValueRef callee = called_function(i);
        if (callee && !value_of(d, callee)->is_accessed)
            survey(d, callee, s);
        v->meets |= call_meets(d, i);
        s->n_instructions++;
    }
    *PUSH(s->functions, s->count) = function;
}

static char *metadata_text(struct decoder *d, LLVMValueRef kernel, const char *kind, uint32_t index)
{
    size_t length;
    const char *text = ir_metadata_text(kernel, kind, index, &length);
    return own(d, xmemdup(text ? text : "", length));
}

static struct parameter describe_parameter(struct decoder *d, LLVMValueRef kernel, uint32_t index)
{
    LLVMValueRef ref = LLVMGetParam(kernel, index);
    LLVMTypeRef type = LLVMTypeOf(ref), copied = ir_parameter_pointee(ref);
    const char *base = metadata_text(d, kernel, "kernel_arg_base_type", index);
    const char *qualifiers = metadata_text(d, kernel, "kernel_arg_type_qual", index);
    size_t length;
    struct parameter p = { .unset = { KIND_UNINITIALISED,
                                      own(d, xasprintf("'%s'", LLVMGetValueName2(ref, &length))) },
                           .type = metadata_text(d, kernel, "kernel_arg_type", index),
                           .size = LLVMABISizeOfType(d->layout, copied ? copied : type),
                           .is_restrict = str_has_word(qualifiers, "restrict") };
    const bool is_pointer = LLVMGetTypeKind(type) == LLVMPointerTypeKind;
    if (str_has_word(qualifiers, "pipe")) {
        p.type = own(d, xasprintf("pipe %s", p.type));
        p.kind = PARAMETER_UNSUPPORTED;
    } else if (copied || !is_pointer) {
        p.kind = copied ? PARAMETER_STRUCT : PARAMETER_VALUE;
    } else if (str_ends(base, "*")) {
        p.kind = space_of_pointer(type) == SPACE_LOCAL ? PARAMETER_LOCAL : PARAMETER_BUFFER;
        p.is_read_only = has_attribute(kernel, index, "readonly");
        p.is_constant = space_of_pointer(type) == SPACE_CONSTANT;
    } else {
        p.kind = str_eq(base, "sampler_t")   ? PARAMETER_SAMPLER
                 : str_eq(base, "image2d_t") ? PARAMETER_IMAGE
                                             : PARAMETER_UNSUPPORTED;
    }
    return p;
}

static void describe_kernel(struct decoder *d, LLVMValueRef kernel)
{
    struct program *p = d->program;
    p->line = LLVMGetDebugLocLine(kernel);
    for (uint32_t i = 0; i < 3; i++)
        p->required_size[i] = ir_metadata_number(kernel, "reqd_work_group_size", i);
    p->required_sub_group_size =
        (uint32_t)ir_metadata_number(kernel, "intel_reqd_sub_group_size", 0);
    for (uint32_t i = 0; i < LLVMCountParams(kernel); i++) {
        const struct parameter parameter = describe_parameter(d, kernel, i);
        *PUSH(p->parameters, p->n_parameters) = parameter;
    }
    p->has_constructors = LLVMGetNamedGlobal(d->module, "llvm.global_ctors");
}

/* A function's slots lie after those of all that call it, and share their room with the rest. */
static void decode_functions(struct decoder *d, const struct survey *s)
{
    struct program *p = d->program;
    for (size_t i = s->count; i-- > 0;) {
        size_t length;
        struct function *f = xcalloc(1, sizeof *f);
        const char *name = LLVMGetValueName2(s->functions[i], &length);
        f->name = p->n_functions == 0 ? xstrdup(name) : mangling_name(name);
        f->base = FIRST_SLOT;
        value_of(d, s->functions[i])->index = (uint32_t)p->n_functions;
        *PUSH(p->functions, p->n_functions) = f;
    }
    for (size_t k = 0; k < s->count; k++) {
        LLVMValueRef ref = s->functions[s->count - 1 - k];
        const int32_t end = decode_function(d, ref, p->functions[k]);
        p->end = MAX(p->end, end);
        FOR_INSTRUCTIONS (i, ref) {
            const uint32_t callee = called_function(i) ? value_of(d, called_function(i))->index : 0;
            if (callee > k)
                p->functions[callee]->base = MAX(p->functions[callee]->base, end);
        }
    }
}

struct program *program_decode(const struct source *source, const char *kernel, bool traces)
{
    struct decoder d = { .source = source, .module = unit_module(source->unit) };
    LLVMValueRef entry = LLVMGetNamedFunction(d.module, kernel);
    if (!entry || LLVMIsDeclaration(entry) ||
        LLVMGetFunctionCallConv(entry) != LLVMSPIRKERNELCallConv)
        return NULL;
    struct program *p = d.program = xcalloc(1, sizeof *p);
    d.layout = LLVMGetModuleDataLayout(d.module);
    d.honours_pragma = strstr(source->text, "FP_CONTRACT") && strstr(source->text, "OFF");
    *PUSH(d.lines, d.n_lines) = source->text;
    for (const char *at = source->text; *at; *PUSH(d.lines, d.n_lines) = at += *at != '\0')
        at = strchrnul(at, '\n');
    p->pointer_width = 8 * LLVMPointerSize(d.layout);
    p->traces = traces;
    p->is_module = source->is_module;
    (void)PUSH(p->types, p->n_types);
    (void)PUSH(p->accesses, p->n_accesses);

    struct survey s = { 0 };
    survey(&d, entry, &s);
    p->sites = xcalloc(s.n_instructions + 1, sizeof *p->sites);
    p->n_sites = 1;
    suspects_index(&d);
    globals_list(&d);
    describe_kernel(&d, entry);
    decode_functions(&d, &s);
    suspects_free(&d);
    values_free(&d);
    free(s.functions);
    free(d.lines);
    return p;
}
