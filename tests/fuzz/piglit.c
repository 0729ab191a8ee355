/* Input that starts with a section is a .program_test file; any other is a .cl file. */
#include "case/dialect.h"
#include "case/formats/format.h"
#include "case_fuzz.h"

int fuzz_read(struct reader *r, const char *text, struct kernel_case *c)
{
    if (*text == '[')
        return format_program_test.read(r, text, c);
    AUTO_TOKENS t;
    tokens_lex(text, &t);
    uint32_t at;
    dialect_detect(&t, "", &at);
    return format_piglit.read(r, text, c);
}
