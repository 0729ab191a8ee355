#include "capture/link.h"
#include "case/load_source.h"
#include "check/narrow.h"
#include "check/source.h"
#include "driver/source.h"
#include "judge/excuse.h"
#include "reduce/passes/list.h"
#include "reduce/plain.h"
#include "report/repro/code.h"

/* The tokens keep their order. */
static char *format(const char *source, uint32_t *marks) // NOLINT(readability-non-const-parameter)
{
    (void)marks;
    return source_format(source);
}

const struct language language_opencl_c = {
    .name = "opencl-c",
    .title = "OpenCL C",
    .suffix = ".cl",
    .comment = "",
    .fence = "c",
    .runner = "piglit's `cl-program-tester`",
    .lex = tokens_lex,
    .count_tokens = source_count_tokens,
    .format = format,
    .parse = parser_parse,
    .load = source_load,
    .link = link_sources,
    .refusal = source_refusal,
    .options = source_options,
    .build = source_build,
    .lacks = excuse_missing_feature,
    .accepted = "clang accepts the source",
    .inspect = source_inspect,
    .shift = narrow_shift_source,
    .make_plain = plain_source,
    .passes = passes_of_source,
    .is_source = true,
    .reproduce = code_write_source,
};
