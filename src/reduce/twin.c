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

static bool keeps_meaning(const json_t *twin)
{
    return json_is_true(json_object_get(twin, "workaround"));
}

static json_t *describe(const struct candidate *failing, const struct candidate *twin,
                        const struct edit *e)
{
    AUTO_FREE char *fails = xasprintf("fails%s", twin->c->language->suffix);
    AUTO_FREE char *passes = xasprintf("passes%s", twin->c->language->suffix);
    AUTO_FREE char *diff = diff_unified(failing->c->source, twin->c->source, fails, passes);
    const bool workaround = e->pass == &rephrasing && same_results(failing, twin);
    return json_pack(
        "{so so sb so}", "source", json_text(twin->c->source), "diff", json_text(diff),
        "workaround", workaround, "edit",
        json_text(e->pass == &rephrasing ? e->name : "a change that alters the meaning"));
}

/* Tries as many as go into one program, from *next on. One that keeps the meaning is best. */
static void try_some(struct oracle *o, const struct candidate *failing, const struct edits *edits,
                     size_t *next, json_t **best)
{
    const struct predicate p = oracle_predicate(o);
    const size_t wanted = MIN(p.terms(o).batch, TWINS_AT_ONCE);
    struct candidate *batch[TWINS_AT_ONCE];
    const struct edit *made_by[TWINS_AT_ONCE];
    size_t count = 0;
    atomic_uint ids = 0;
    while (count < wanted && *next < edits->count) {
        const struct edit *e = &edits->items[(*next)++];
        AUTO_CANDIDATE *k = candidate_new(edits_apply(edits->analysis, &e, 1, &ids, NULL));
        if (!e->change && oracle_admit(o, k)) {
            made_by[count] = e;
            batch[count++] = MOVE(k);
        }
    }
    const int r = p.test(o, batch, count);
    for (size_t i = 0; i < count; i++) {
        json_auto_t *twin = r == 0 && batch[i]->trial == TRIAL_RIGHT
                                ? describe(failing, batch[i], made_by[i])
                                : NULL;
        if (twin && (!*best || keeps_meaning(twin) > keeps_meaning(*best))) {
            json_decref(*best);
            *best = json_incref(twin);
        }
        candidate_free(batch[i]);
    }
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

json_t *twin_find(struct oracle *o, const struct candidate *failing, uint64_t until)
{
    AUTO_TOKENS tokens = { 0 };
    failing->c->language->lex(failing->c->source, &tokens);
    AUTO(analysis_clear) struct analysis analysis;
    candidate_analysis(failing, &tokens, &analysis);

    json_auto_t *twin = NULL;
    AUTO_EDITS kind = { .analysis = &analysis, .pass = &rephrasing };
    if (analysis.tree)
        rephrase_propose(&analysis, &kind);
    for (size_t next = 0; !keeps_meaning(twin) && next < kind.count;) {
        /* The rest may yet keep the meaning, so nothing that changes it is offered. */
        if (clock_ms() >= until || stop_requested())
            return json_null();
        try_some(o, failing, &kind, &next, &twin);
    }

    AUTO_EDITS any = { .analysis = &analysis };
    for (const struct pass *const *pass = failing->c->language->passes; !twin && *pass; pass++)
        edits_propose(&any, *pass);
    if (any.count > 1)
        qsort(any.items, any.count, sizeof *any.items, by_extent);
    for (size_t next = 0, tries = 0; !twin && next < any.count && tries < LAST_RESORT_TRIES &&
                                     (tries == 0 || clock_ms() < until) && !stop_requested();
         tries++)
        try_some(o, failing, &any, &next, &twin);
    return twin ? json_incref(twin) : json_null();
}
