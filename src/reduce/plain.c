#include "reduce/plain.h"

#include "check/macros.h"
#include "check/source.h"
#include "judge/device_macros.h"
#include "lang/options.h"
#include "lang/spirv/module.h"
#include "lang/spirv/settle.h"

struct kernel_case *plain_source(struct helpers *helpers, const struct driver *d,
                                 const struct kernel_case *c)
{
    struct kernel_case *plain = case_copy(c);
    struct dialect dialect = dialect_of_driver(d, c);
    AUTO_STRINGS tested = { 0 };
    AUTO_STRINGS defined = { 0 };
    AUTO_FREE char *source = NULL;
    AUTO_FREE char *options = NULL;
    macros_list(c, &tested);
    const bool known = device_macros(helpers, d, c, &tested, &defined);
    macros_apply(c, known ? &defined : NULL, &source, &options);
    dialect.options = options;
    AUTO_FREE char *expanded = NULL;
    if ((strchr(source, '#') || options_have(options, OPTION_MACRO)) &&
        parser_preprocess(helpers->parser, source, &dialect, &expanded, NULL) == 0) {
        free(plain->options);
        plain->options = options_select(c->options, ~(OPTION_MACRO | OPTION_INCLUDE));
    }
    case_set_source(plain, source_format(expanded ? expanded : c->source));
    return plain;
}

/* Drivers take a function that has a kernel's name for that kernel, whatever an edit makes of it.
 */
struct kernel_case *plain_module(struct helpers *helpers, const struct driver *d,
                                 const struct kernel_case *c)
{
    (void)helpers;
    (void)d;
    AUTO_ASSEMBLY a;
    assembly_read(c->source, &a);
    AUTO_FREE char *text = xstrdup(c->source);
    FOR_INSTRUCTIONS (i, &a.module) {
        const uint32_t begin = a.tokens.items[i->first].begin;
        if (instruction_is_debug(i) || instruction_exports_function(i))
            memset(text + begin, ' ', a.tokens.items[i->last].end - begin);
    }
    struct kernel_case *plain = case_copy(c);
    case_set_source(plain, spirv_settle(text, NULL));
    return plain;
}
