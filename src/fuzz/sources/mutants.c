/* Cases of the corpus, with a few changes: old bugs have neighbours. */
#include "fuzz/rewrites/mutations.h"
#include "fuzz/rewrites/parents.h"

enum { CHANGES_MAX = 4 };

static int next(const struct source_request *request, struct source_case *ret, struct error *error)
{
    struct random dice = { request->seed };
    AUTO_DRAFT d = { 0 };
    const int r = parents_draw(&d, request, &dice, 0, error);
    if (r <= 0 || !d.k)
        return r;
    draft_rewrite(&d, mutations, 1 + draft_roll(&d, CHANGES_MAX));
    draft_finish(&d, "mutant", ret);
    return 1;
}

const struct source source_mutants = { .name = "mutants", .kind = SOURCE_TRIED, .next = next };
