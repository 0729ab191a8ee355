#include "reduce/search.h"

#include <pthread.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/parallel.h"
#include "base/stop.h"
#include "culprit/canonical.h"
#include "reduce/belief.h"

#define BATCH_MAX 8
#define SWEEPS_MAX 3

/* A best case, with all that can be done to it. It lives while any attempt starts from it. */
struct base {
    uint32_t holders;
    struct candidate *candidate;
    struct tokens tokens;
    struct analysis analysis;
    struct edits edits;
    struct table64 pinned; /* by pin_key: the tokens that each sweeping pass would remove */
};

struct attempt {
    struct base *base;
    struct choice choice;
    struct candidate *candidate;
    uint64_t hash;
};

struct search {
    const struct predicate *predicate;
    search_adopt_fn adopt;
    void *context;
    atomic_uint next_id;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    struct base *base;
    struct beliefs beliefs;
    struct table64 cache; /* hash of a candidate -> its trial */
    size_t attempts;      /* under way */
    uint64_t until;
    int result;
    bool finishing;
};

static uint64_t pin_key(const struct pass *pass, uint32_t id)
{
    return ((uint64_t)pass_index(pass) << 32 | id) * UINT64_C(0x9e3779b97f4a7c15) >> 1;
}

static void base_propose(struct base *base, bool finishing)
{
    edits_free(&base->edits);
    base->analysis.finishing = finishing;
    base->edits.analysis = &base->analysis;
    for (const struct pass *const *pass = reduce_passes; *pass; pass++)
        edits_propose(&base->edits, *pass);
    for (const struct edit *e = base->edits.items; e && e < base->edits.items + base->edits.count;
         e++)
        for (size_t i = 0; e->pass->sweeps && i < e->n_splices; i++)
            for (uint32_t t = e->splices[i].first; t <= e->splices[i].last; t++)
                table64_set(&base->pinned, pin_key(e->pass, base->candidate->ids[t]), 1);
}

static struct base *base_new(struct candidate *k, bool finishing)
{
    struct base *base = xcalloc(1, sizeof *base);
    base->holders = 1;
    base->candidate = k;
    tokens_lex(k->c->source, &base->tokens);
    candidate_analysis(k, &base->tokens, &base->analysis);
    base_propose(base, finishing);
    return base;
}

static void base_release(struct base *base)
{
    if (--base->holders > 0)
        return;
    table64_free(&base->pinned);
    edits_free(&base->edits);
    analysis_clear(&base->analysis);
    tokens_free(&base->tokens);
    candidate_free(base->candidate);
    free(base);
}

/* The same for candidates that differ only in names. */
static uint64_t hash_of(const struct candidate *k)
{
    struct kernel_case renamed = *k->c;
    AUTO_FREE char *source = candidate_tree(k) ? canonical_form(candidate_tree(k), false) : NULL;
    renamed.source = source ? source : renamed.source;
    struct digest digest = case_digest(&renamed);
    digest.hex[16] = '\0';
    return strtoull(digest.hex, NULL, 16);
}

struct search *search_new(const struct predicate *predicate, struct candidate *start,
                          search_adopt_fn adopt, void *context)
{
    struct search *s = xcalloc(1, sizeof *s);
    s->predicate = predicate;
    s->adopt = adopt;
    s->context = context;
    pthread_mutex_init(&s->lock, NULL);
    pthread_cond_init(&s->changed, NULL);
    s->next_id = candidate_number(start);
    table64_set(&s->cache, hash_of(start), TRIAL_REJECTED);
    s->base = base_new(start, false);
    /* A crash hangs on less of a kernel than a wrong value does. */
    s->beliefs.overall = start->spot.in_argument ? 0 : 0.4;
    s->beliefs.least_share = predicate->least_share;
    return s;
}

void search_free(struct search *s)
{
    if (!s)
        return;
    base_release(s->base);
    beliefs_free(&s->beliefs);
    table64_free(&s->cache);
    pthread_cond_destroy(&s->changed);
    pthread_mutex_destroy(&s->lock);
    free(s);
}

struct candidate *search_end(struct search *s)
{
    struct candidate *best = MOVE(s->base->candidate);
    search_free(s);
    return best;
}

const struct candidate *search_best(const struct search *s)
{
    return s->base->candidate;
}

static struct candidate *derive(struct search *s, const struct analysis *analysis,
                                const struct edit *const *edits, size_t count)
{
    uint32_t *ids;
    struct candidate *k = candidate_new(edits_apply(analysis, edits, count, &s->next_id, &ids));
    k->ids = ids;
    k->spot = analysis->spot;
    return k;
}

static int by_gain(const void *a, const void *b)
{
    const struct edit *x = a, *y = b;
    return x->gain > y->gain ? -1 : x->gain < y->gain;
}

/* The candidate without what its edits left dead or spare; NULL if there is nothing. */
static struct candidate *swept(struct search *s, const struct base *base, const struct candidate *k)
{
    if (!candidate_tree(k))
        return NULL;
    const struct tokens *tokens = &candidate_tree(k)->tokens;
    AUTO_FREE bool *pinned = xcalloc(tokens->count, sizeof *pinned);
    AUTO(analysis_clear) struct analysis analysis;
    candidate_analysis(k, tokens, &analysis);
    analysis.pinned = pinned;
    AUTO_EDITS edits = { .analysis = &analysis };
    for (const struct pass *const *pass = reduce_passes; *pass; pass++) {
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
    return derive(s, &analysis, chosen, count);
}

/* Makes the candidate and parses it. Runs without the lock. */
static bool prepare(struct search *s, struct attempt *a)
{
    const struct predicate *p = s->predicate;
    a->candidate = derive(s, &a->base->analysis, a->choice.edits, a->choice.count);
    if (!p->read(p->context, a->candidate))
        return false;
    for (uint32_t i = 0; i < SWEEPS_MAX && !a->choice.bare; i++) {
        AUTO_CANDIDATE *cleaner = swept(s, a->base, a->candidate);
        if (!cleaner || !p->read(p->context, cleaner))
            break;
        candidate_free(a->candidate);
        a->candidate = MOVE(cleaner);
        a->choice.swept = true;
    }
    a->hash = hash_of(a->candidate);
    return source_count_tokens(a->candidate->c->source) <= a->base->tokens.count;
}

static void adopt(struct search *s, struct attempt *a)
{
    base_release(s->base);
    s->base = base_new(MOVE(a->candidate), s->finishing);
    if (!s->adopt(s->context, s->base->candidate))
        s->result = 1;
}

static void conclude(struct search *s, struct attempt *a, enum trial trial)
{
    const uint32_t size = source_count_tokens(a->candidate->c->source);
    const bool adopted =
        trial == TRIAL_SAME && (a->base == s->base || size * 4 < s->base->tokens.count * 3);
    log_debug("%u -> %u tokens by %zu edits, first %s: trial %d%s", a->base->tokens.count, size,
              a->choice.count, a->choice.edits[0]->pass->name, trial, adopted ? ", adopted" : "");
    /* A case that was adopted once must not come round again. */
    if (a->hash)
        table64_set(&s->cache, a->hash,
                    adopted               ? TRIAL_REJECTED
                    : trial == TRIAL_SAME ? TRIAL_UNKNOWN
                                          : trial);
    beliefs_learn(&s->beliefs, &a->base->edits, &a->choice, trial, adopted);
    if (adopted)
        adopt(s, a);
    candidate_free(a->candidate);
    base_release(a->base);
    s->attempts--;
    pthread_cond_broadcast(&s->changed);
}

/* Takes it through the gates before the driver, with the lock released. False if it fell at one. */
static bool pass_gates(struct search *s, struct attempt *a)
{
    pthread_mutex_unlock(&s->lock);
    const bool readable = prepare(s, a);
    pthread_mutex_lock(&s->lock);
    enum trial trial = readable ? table64_get(&s->cache, a->hash) : TRIAL_REJECTED;
    if (trial != TRIAL_UNKNOWN) {
        a->hash = 0;
        conclude(s, a, trial);
        return false;
    }
    /* Until its trial is known, a twin of it is not worth another. */
    table64_set(&s->cache, a->hash, TRIAL_REJECTED);
    pthread_mutex_unlock(&s->lock);
    const bool admitted = s->predicate->admit(s->predicate->context, a->candidate);
    pthread_mutex_lock(&s->lock);
    if (!admitted)
        conclude(s, a, TRIAL_REJECTED);
    return admitted;
}

static bool must_pause(const struct search *s)
{
    return s->result != 0 || stop_requested() || clock_ms() >= s->until;
}

static size_t fill_batch(struct search *s, struct attempt batch[static BATCH_MAX])
{
    const size_t wanted = MIN(s->predicate->batch_size(s->predicate->context), BATCH_MAX);
    size_t count = 0;
    while (count < wanted && !must_pause(s)) {
        struct attempt *a = &batch[count];
        *a = (struct attempt){ .base = s->base };
        if (!beliefs_choose(&s->beliefs, &s->base->edits, &a->choice))
            break;
        s->base->holders++;
        s->attempts++;
        count += pass_gates(s, a);
    }
    return count;
}

static int by_size(const void *a, const void *b)
{
    const size_t x = strlen(((const struct attempt *)a)->candidate->c->source);
    const size_t y = strlen(((const struct attempt *)b)->candidate->c->source);
    return x < y ? -1 : x > y;
}

/* The smallest goes first: a crash ends the batch, and the first success is the one adopted. */
static void test_batch(struct search *s, struct attempt *batch, size_t count)
{
    qsort(batch, count, sizeof *batch, by_size);
    struct candidate *candidates[BATCH_MAX];
    for (size_t i = 0; i < count; i++)
        candidates[i] = batch[i].candidate;
    pthread_mutex_unlock(&s->lock);
    const int r = s->predicate->test(s->predicate->context, candidates, count);
    pthread_mutex_lock(&s->lock);
    if (r < 0 && s->result == 0)
        s->result = r;
    for (size_t i = 0; i < count; i++)
        conclude(s, &batch[i], candidates[i]->trial);
}

/* Nothing is left to choose, and nothing is under way. */
static void next_round(struct search *s)
{
    if (beliefs_forgive(&s->beliefs, &s->base->edits))
        return;
    if (s->finishing)
        s->result = 1;
    s->finishing = true;
    base_propose(s->base, true);
}

static void work(void *context, size_t job)
{
    struct search *s = context;
    (void)job;
    pthread_mutex_lock(&s->lock);
    while (!must_pause(s)) {
        struct attempt batch[BATCH_MAX];
        const size_t count = fill_batch(s, batch);
        if (count > 0)
            test_batch(s, batch, count);
        else if (s->attempts > 0)
            pthread_cond_wait(&s->changed, &s->lock);
        else if (!must_pause(s))
            next_round(s);
        if (count == 0 && s->attempts == 0)
            pthread_cond_broadcast(&s->changed);
    }
    pthread_mutex_unlock(&s->lock);
}

int search_run(struct search *s, uint32_t jobs, uint64_t until)
{
    s->until = until;
    parallel_for(jobs, jobs, work, s);
    return s->result;
}
