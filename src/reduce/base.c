#include "reduce/base.h"

static uint64_t pin_key(const struct pass *pass, uint32_t id)
{
    return table64_key((uint64_t)pass_index(pass) << 32 | id);
}

static void base_propose(struct base *base, bool finishing)
{
    edits_free(&base->edits);
    base->analysis.finishing = finishing;
    base->edits.analysis = &base->analysis;
    for (const struct pass *const *pass = base->analysis.c->language->passes; *pass; pass++)
        edits_propose(&base->edits, *pass);
    for (const struct edit *e = base->edits.items; e && e < base->edits.items + base->edits.count;
         e++) {
        table64_set(&base->offered, e->key, 1);
        for (size_t i = 0; e->pass->sweeps && i < e->n_splices; i++)
            for (uint32_t t = e->splices[i].first; t <= e->splices[i].last; t++)
                table64_set(&base->pinned, pin_key(e->pass, base->candidate->ids[t]), 1);
    }
}

struct base *base_new(struct candidate *k, size_t serial, bool finishing)
{
    struct base *base = xcalloc(1, sizeof *base);
    base->holders = 1;
    base->candidate = k;
    k->c->language->lex(k->c->source, &base->tokens);
    candidate_analysis(k, &base->tokens, &base->analysis);
    base->analysis.serial = serial;
    for (uint32_t i = 0; i < base->tokens.count; i++)
        table64_set(&base->ids, table64_key(k->ids[i]), 1);
    base_propose(base, finishing);
    return base;
}

void base_finish(struct base *base)
{
    base_propose(base, true);
}

void base_release(struct base *base)
{
    if (--base->holders > 0)
        return;
    table64_free(&base->ids);
    table64_free(&base->offered);
    table64_free(&base->pinned);
    edits_free(&base->edits);
    analysis_clear(&base->analysis);
    tokens_free(&base->tokens);
    candidate_free(base->candidate);
    free(base);
}

static struct candidate *derive(atomic_uint *next_id, const struct analysis *analysis,
                                const struct edit *const *edits, size_t count)
{
    uint32_t *ids;
    struct candidate *k = candidate_new(edits_apply(analysis, edits, count, next_id, &ids));
    k->ids = ids;
    k->spot = analysis->spot;
    return k;
}

struct candidate *base_derive(const struct base *base, const struct choice *choice,
                              atomic_uint *next_id)
{
    return derive(next_id, &base->analysis, choice->edits, choice->count);
}

static int by_gain(const void *a, const void *b)
{
    const struct edit *x = a, *y = b;
    return x->gain > y->gain ? -1 : x->gain < y->gain;
}

struct candidate *base_sweep(const struct base *base, const struct candidate *k,
                             atomic_uint *next_id)
{
    if (!candidate_tree(k))
        return NULL;
    const struct tokens *tokens = &candidate_tree(k)->tokens;
    AUTO_FREE bool *pinned = xcalloc(tokens->count, sizeof *pinned);
    AUTO(analysis_clear) struct analysis analysis;
    candidate_analysis(k, tokens, &analysis);
    analysis.pinned = pinned;
    AUTO_EDITS edits = { .analysis = &analysis };
    for (const struct pass *const *pass = k->c->language->passes; *pass; pass++) {
        if (!(*pass)->sweeps)
            continue;
        for (uint32_t i = 0; i < tokens->count; i++)
            pinned[i] = table64_get(&base->pinned, pin_key(*pass, k->ids[i]));
        edits_propose(&edits, *pass);
    }
    if (edits.count == 0)
        return NULL;

    qsort(edits.items, edits.count, sizeof *edits.items, by_gain);
    AUTO_FREE bool *taken = xcalloc(tokens->count, sizeof *taken);
    struct claim claim = { taken, 0 };
    AUTO_FREE const struct edit **chosen = NULL;
    size_t count = 0;
    for (size_t i = 0; i < edits.count; i++)
        if (claim_take(&claim, &edits.items[i]))
            *PUSH(chosen, count) = &edits.items[i];
    return derive(next_id, &analysis, chosen, count);
}
