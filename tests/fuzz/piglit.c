/* Input that starts with a section is a .program_test file; any other is a .cl file. */
#include "case/formats/piglit.h"

#include "case/dialect.h"
#include "case/directive.h"
#include "case/source.h"
#include "case_fuzz.h"

int fuzz_read(struct reader *r, const char *text, struct kernel_case *c)
{
    if (*text == '[')
        return piglit_read_program_test(r, text, c);
    AUTO_FREE char *mask = source_mask(text);
    const char *at;
    dialect_detect(mask, "", &at);
    free(directive_find_guard(mask));
    return piglit_read_source(r, text, c);
}
