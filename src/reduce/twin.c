#include "reduce/twin.h"

#include "base/clock.h"
#include "base/stop.h"
#include "base/text_diff.h"
#include "reduce/rephrase.h"

#define TWINS_AT_ONCE 4
/* Nearly any edit of a reduced case loses the failure, so these few are enough. */
#define LAST_RESORT_TRIES 12

static const struct pass rephrasing = { .name = "rephrase" };

/* An edit may be right on paper and still change the results, if it uncovers a reference's bug. */
static bool same_results(const struct candidate *a, const struct candidate *b)
{
    AUTO_CASE *x = oracle_expect(a);
    AUTO_CASE *y = oracle_expect(b);
    case_set_source(y, xstrdup(x->source));
    return str_eq(case_digest(x).hex, case_digest(y).hex);
}

static json_t *describe(const struct candidate *failing, const struct candidate *twin,
                        const struct edit *e)
{
    AUTO_FREE char *diff =
        diff_unified(failing->c->source, twin->c->source, "fails.cl", "passes.cl");
    const bool workaround = e->pass == &rephrasing && same_results(failing, twin);
    return json_pack(
        "{so so sb so}", "source", json_text(twin->c->source), "diff", json_text(diff),
        "workaround", workaround, "edit",
        json_text(e->pass == &rephrasing ? e->name : "a change that alters the meaning"));
}

/* Tries as many as go into one program, from *next on. */
static json_t *try_some(struct oracle *o, const struct candidate *failing,
                        const struct edits *edits, size_t *next)
{
    const struct predicate p = oracle_predicate(o);
    const size_t wanted = MIN(p.batch_size(o), TWINS_AT_ONCE);
    struct candidate *batch[TWINS_AT_ONCE];
    const struct edit *made_by[TWINS_AT_ONCE];
    size_t count = 0;
    atomic_uint ids = 0;
    while (count < wanted && *next < edits->count) {
        const struct edit *e = &edits->items[(*next)++];
        AUTO_CANDIDATE *k = candidate_new(edits_apply(edits->analysis, &e, 1, &ids, NULL));
        if (!e->change && p.read(o, k) && p.admit(o, k)) {
            made_by[count] = e;
            batch[count++] = MOVE(k);
        }
    }
    json_t *twin = NULL;
    const int r = p.test(o, batch, count);
    for (size_t i = 0; i < count; i++) {
        if (r == 0 && !twin && batch[i]->trial == TRIAL_RIGHT)
            twin = describe(failing, batch[i], made_by[i]);
        candidate_free(batch[i]);
    }
    return twin;
}

static size_t tokens_touched(const struct edit *e)
{
    size_t count = e->change ? SIZE_MAX / 2 : 0;
    for (size_t i = 0; i < e->n_splices; i++)
        count += e->splices[i].last - e->splices[i].first + 1;
    /* These are the ones that the failure is known not to need. */
    return count + (e->pass->hazard < 0.1 && e->pass->density == 0 ? 1000 : 0);
}

static int by_extent(const void *a, const void *b)
{
    const size_t x = tokens_touched(a), y = tokens_touched(b);
    return x < y ? -1 : x > y;
}

json_t *twin_find(struct oracle *o, const struct candidate *failing, uint32_t budget_ms)
{
    const uint64_t until = clock_ms() + budget_ms;
    AUTO_TOKENS tokens = { 0 };
    tokens_lex(failing->c->source, &tokens);
    AUTO(analysis_clear) struct analysis analysis;
    candidate_analysis(failing, &tokens, &analysis);

    json_t *twin = NULL;
    AUTO_EDITS kind = { .analysis = &analysis, .pass = &rephrasing };
    if (analysis.tree)
        rephrase_propose(&analysis, &kind);
    for (size_t next = 0; !twin && next < kind.count && clock_ms() < until && !stop_requested();)
        twin = try_some(o, failing, &kind, &next);

    AUTO_EDITS any = { .analysis = &analysis };
    for (const struct pass *const *pass = reduce_passes; !twin && *pass; pass++)
        edits_propose(&any, *pass);
    if (any.count > 1)
        qsort(any.items, any.count, sizeof *any.items, by_extent);
    for (size_t next = 0, tries = 0;
         !twin && next < any.count && tries < LAST_RESORT_TRIES && !stop_requested(); tries++)
        twin = try_some(o, failing, &any, &next);
    return twin ? twin : json_null();
}
