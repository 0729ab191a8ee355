/* The input is a kernel from CLsmith. */
#include "case/formats/format.h"
#include "case_fuzz.h"

int fuzz_read(struct reader *r, const char *text, struct kernel_case *c)
{
    return format_clsmith.recognises(text) ? format_clsmith.read(r, text, c) : -EINVAL;
}
