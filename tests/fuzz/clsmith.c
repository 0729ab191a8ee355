/* The input is a kernel from CLsmith. */
#include "case/formats/clsmith.h"

#include "case_fuzz.h"

int fuzz_read(struct reader *r, const char *text, struct kernel_case *c)
{
    case_set_source(c, xstrdup(text));
    return clsmith_read_launch(r, c);
}
