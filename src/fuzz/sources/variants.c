/* Cases that should compute what another does, so that a driver can contradict itself. */
#include "fuzz/rewrites/equivalents.h"
#include "fuzz/rewrites/parents.h"

enum { GENERATED_PERCENT = 50, CHANGES_MIN = 2, CHANGES_MAX = 6 };

static int next(const struct source_request *request, struct source_case *ret, struct error *error)
{
    struct random dice = { request->seed };
    AUTO_DRAFT d = { 0 };
    const int r = parents_draw(&d, request, &dice, GENERATED_PERCENT, error);
    if (r <= 0 || !d.k)
        return r;
    draft_rewrite(&d, equivalents, CHANGES_MIN + draft_roll(&d, CHANGES_MAX - CHANGES_MIN + 1));
    draft_finish(&d, "variant", ret);
    ret->keeps_meaning = true;
    return 1;
}

const struct source source_variants = { .name = "variants", .kind = SOURCE_TRIED, .next = next };
