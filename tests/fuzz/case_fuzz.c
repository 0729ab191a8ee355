#include "case_fuzz.h"

#include <stdio.h>

#include "case/limits.h"

/* With most of the limit taken as spent, large buffers are refused instead of slowing the run. */
#define DATA_BUDGET 65536

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    AUTO_FREE char *text = xmemdup(bytes, size);
    struct error error = { "another digest" };
    struct reader r = { .path = "fuzz",
                        .data_bytes = CASE_DATA_MAX - DATA_BUDGET,
                        .error = &error };
    AUTO_CASE *c = case_new("fuzz");
    if (fuzz_read(&r, text, c) < 0)
        return 0;

    AUTO_FREE char *written = case_write(c);
    AUTO_CASE *back = NULL;
    if (case_parse(written, "written", &back, &error) < 0 ||
        !str_eq(case_digest(c).hex, case_digest(back).hex)) {
        fprintf(stderr, "%s after reading back:\n%s", error.message, written);
        abort();
    }
    return 0;
}
