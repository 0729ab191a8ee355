#include "case_fuzz.h"

#include "case/limits.h"
#include "support.h"

/* With most of the limit taken as spent, large buffers are refused instead of slowing the run. */
#define DATA_BUDGET 65536

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    AUTO_FREE char *text = xmemdup(bytes, size);
    struct error error = { "" };
    struct reader r = { .path = "fuzz",
                        .data_bytes = CASE_DATA_MAX - DATA_BUDGET,
                        .error = &error };
    AUTO_CASE *c = case_new("fuzz");
    if (fuzz_read(&r, text, c) == 0)
        fuzz_round_trip(c);
    return 0;
}
