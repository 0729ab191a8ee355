#include "judge/result.h"

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = { "ok", "driver-bug", "invalid-kernel", "inconclusive" };
    return names[verdict];
}

void result_clear(struct result *r)
{
    free(r->detail);
    strings_free(&r->references);
    free(r->summary);
    free(r->title);
    failure_clear(&r->failure);
    json_decref(r->evidence);
    case_free(r->settled);
    execution_free(r->execution);
    *r = (struct result){ 0 };
}
