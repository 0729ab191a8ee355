/* Two cases in one, of which at least the second is from the corpus. */
#include "fuzz/rewrites/grafts.h"
#include "fuzz/rewrites/mutations.h"
#include "fuzz/rewrites/parents.h"

enum { GENERATED_PERCENT = 25, EXPRESSIONS_MAX = 3 };

static void splice(struct draft *host, struct draft *donor)
{
    if (draft_roll(host, 2) && draft_become(host, graft_kernel(host, donor), "a whole kernel"))
        return;
    for (uint32_t n = 1 + draft_roll(host, EXPRESSIONS_MAX); n > 0; n--)
        draft_become(host, graft_expression(host, donor), "an expression");
}

static int next(const struct source_request *request, struct source_case *ret, struct error *error)
{
    struct random dice = { request->seed };
    AUTO_DRAFT donor = { 0 };
    AUTO_DRAFT host = { 0 };
    int r = parents_draw(&donor, request, &dice, 0, error);
    if (r > 0 && donor.k)
        r = parents_draw(&host, request, &dice, GENERATED_PERCENT, error);
    if (r <= 0 || !host.k)
        return r;
    splice(&host, &donor);
    draft_rewrite(&host, mutations, draft_roll(&host, 2));

    AUTO_FREE char *label = host.label;
    host.label = xasprintf("%s and %s", label, donor.label);
    host.private |= donor.private;
    draft_finish(&host, "splice", ret);
    ret->donor = MOVE(donor.parent);
    ret->donor_id = donor.parent_id;
    return 1;
}

const struct source source_splices = { .name = "splices", .kind = SOURCE_TRIED, .next = next };
