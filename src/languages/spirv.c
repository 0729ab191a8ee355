#include "case/formats/spirv.h"
#include "capture/link.h"
#include "check/narrow.h"
#include "check/spirv.h"
#include "check/via.h"
#include "driver/spirv.h"
#include "lang/spirv/parse.h"
#include "lang/spirv/settle.h"
#include "lang/spirv/translation.h"
#include "reduce/passes/list.h"
#include "reduce/plain.h"
#include "report/repro/code.h"

static int parse(struct parser *parser, const char *source, const struct dialect *dialect,
                 struct tree **ret, struct error *error)
{
    (void)parser;
    (void)dialect;
    return spirv_parse(source, ret, error);
}

static char *lacks(struct parser *parser, const struct driver *d, const struct kernel_case *c,
                   const struct check *v)
{
    (void)parser;
    (void)c;
    return spirv_unpromised(d, v->tree->module);
}

const struct language language_spirv = {
    .name = "spirv",
    .title = "SPIR-V",
    .suffix = ".spvasm",
    .comment = "; ",
    .fence = "spirv",
    .runner = "`bugctl run`, and `spirv-as` takes it too",
    .recognises = spirv_is_assembly,
    .lex = spirv_lex,
    .count_tokens = spirv_count_tokens,
    .format = spirv_settle,
    .parse = parse,
    .constant_type = spirv_constant_type,
    .load = spirv_load,
    .link = link_modules,
    .from_source = via_spirv,
    .refusal = spirv_refusal,
    .has_detour = spirv_has_detour,
    .options = spirv_options,
    .build = spirv_build,
    .lacks = lacks,
    .accepted = "spirv-val and the SPIR-V/LLVM translator accept the module",
    .inspect = spirv_inspect,
    .translate = spirv_make_bitcode,
    .shift = narrow_shift_module,
    .make_plain = plain_module,
    .passes = passes_of_modules,
    .reproduce = code_write_module,
};
