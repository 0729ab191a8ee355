#include "reduce/search.h"

#include <time.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/parallel.h"
#include "base/stop.h"
#include "culprit/canonical.h"
#include "reduce/losses.h"

#define BATCH_MAX 8
#define SWEEPS_MAX 3
#define DEPTH_MAX 6
#define DEEPER_TRIES 3
/* How soon a job that waits sees that the predicate has room for it. */
#define IDLE_MS 20

struct attempt {
    struct base *base;
    struct base *links[DEPTH_MAX]; /* the untried cases between the base and the candidate */
    size_t n_links;
    struct choice choice;
    struct candidate *candidate;
    uint32_t tokens;
    struct loss loss;
    uint64_t hash, ms;
};

/* What one job has with the predicate. */
struct flight {
    struct attempt batch[BATCH_MAX];
    size_t count;
    struct stop_scope *scope; /* NULL unless it is being tested, and may be stopped */
};

/* The edits that made one best case from another. */
struct step {
    uint64_t *keys;
    size_t count;
};

struct search {
    const struct predicate *predicate;
    struct stats *stats;
    search_adopt_fn adopt;
    void *context;
    atomic_uint next_id;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    struct base *base;
    struct candidate *successor; /* adopted, and waiting to be made the base */
    uint32_t tokens;             /* of the last that was adopted */
    bool rebasing, telling;      /* one job at a time does each, without the lock */
    size_t told;                 /* the serial of the last base that `adopt` has seen */
    struct step *steps;
    size_t n_steps;
    struct beliefs beliefs;
    struct losses losses;
    struct table64 cache; /* hash of a candidate -> its trial */
    struct flight *flights;
    size_t n_flights;
    size_t attempts; /* under way */
    int result;
    bool finishing;
};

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
                          struct stats *stats, search_adopt_fn adopt, void *context)
{
    struct search *s = xcalloc(1, sizeof *s);
    *s = (struct search){ .predicate = predicate,
                          .stats = stats,
                          .adopt = adopt,
                          .context = context,
                          .next_id = candidate_number(start),
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .changed = PTHREAD_COND_INITIALIZER };
    table64_set(&s->cache, hash_of(start), TRIAL_REJECTED);
    s->base = base_new(start, 0, false);
    s->tokens = s->base->tokens.count;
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
    for (size_t i = 0; i < s->n_steps; i++)
        free(s->steps[i].keys);
    free(s->steps);
    beliefs_free(&s->beliefs);
    losses_free(&s->losses);
    table64_free(&s->cache);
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

static bool read_timed(struct search *s, struct candidate *k, uint64_t *ms)
{
    const uint64_t began = clock_ms();
    const bool readable = s->predicate->read(s->predicate->context, k);
    *ms += clock_ms() - began;
    return readable;
}

/* Makes the candidate and parses it. Runs without the lock. */
static bool prepare(struct search *s, struct attempt *a)
{
    const uint64_t began = clock_ms();
    uint64_t reading_ms = 0;
    a->candidate = base_derive(a->base, &a->choice, &s->next_id);
    const bool readable = read_timed(s, a->candidate, &reading_ms);
    for (uint32_t i = 0; readable && i < SWEEPS_MAX && !a->choice.bare; i++) {
        AUTO_CANDIDATE *cleaner = base_sweep(a->base, a->candidate, &s->next_id);
        if (!cleaner || !read_timed(s, cleaner, &reading_ms))
            break;
        candidate_free(a->candidate);
        a->candidate = MOVE(cleaner);
        a->choice.swept = true;
    }
    a->hash = readable ? hash_of(a->candidate) : 0;
    a->loss = loss_of(a->base, a->candidate);
    a->tokens = case_count_tokens(a->candidate->c);
    stats_add(s->stats, COST_EDITING, clock_ms() - began - reading_ms);
    return readable && a->tokens <= a->base->tokens.count;
}

/* The steps since its base are undone by that, and have to be merged in again. */
static void adopt(struct search *s, struct attempt *a)
{
    for (size_t i = a->base->analysis.serial; i < s->n_steps; i++)
        beliefs_prove(&s->beliefs, s->steps[i].keys, s->steps[i].count);
    struct step *step = PUSH(s->steps, s->n_steps);
    for (size_t i = 0; i < a->choice.count; i++)
        *PUSH(step->keys, step->count) = a->choice.edits[i]->key;
    candidate_free(s->successor);
    s->successor = MOVE(a->candidate);
    s->tokens = a->tokens;
}

/* Whether the source alone can be why it fails. */
static bool is_plain(const struct choice *choice)
{
    bool plain = true;
    for (size_t i = 0; i < choice->count; i++)
        plain &= !choice->edits[i]->change;
    return plain;
}

static void conclude(struct search *s, struct attempt *a, enum trial trial)
{
    const bool adopted =
        trial == TRIAL_SAME && (a->base->analysis.serial == s->n_steps || a->tokens < s->tokens);
    log_debug("%u -> %u tokens by %zu edits and %zu riders, first %s: trial %d in %u ms%s",
              a->base->tokens.count, a->tokens, a->choice.own, a->choice.count - a->choice.own,
              a->choice.edits[0]->pass->name, trial, (uint32_t)a->ms, adopted ? ", adopted" : "");
    if ((trial == TRIAL_RIGHT || trial == TRIAL_OTHER) && a->hash && is_plain(&a->choice))
        losses_add(&s->losses, a->loss);
    else
        free(a->loss.ids);
    stats_add_candidate(s->stats, a->choice.edits, a->choice.count, trial == TRIAL_SAME,
                        adopted ? s->tokens - a->tokens : 0, a->ms);
    /* A case that was adopted once must not come round again. */
    if (a->hash)
        table64_set(&s->cache, a->hash,
                    adopted               ? TRIAL_REJECTED
                    : trial == TRIAL_SAME ? TRIAL_UNKNOWN
                                          : trial);
    if (adopted)
        adopt(s, a);
    beliefs_learn(&s->beliefs, &a->base->edits, &a->choice, trial, adopted);
    candidate_free(a->candidate);
    base_release(a->base);
    while (a->n_links > 0)
        base_release(a->links[--a->n_links]);
    s->attempts--;
    pthread_cond_broadcast(&s->changed);
}

/* Whether its success could still gain anything. */
static bool is_wanted(const struct search *s, const struct attempt *a)
{
    bool wanted = a->base == s->base || a->tokens < s->tokens;
    for (size_t i = 0; !wanted && i < a->choice.own; i++)
        wanted = table64_get(&s->base->offered, a->choice.edits[i]->key);
    return wanted;
}

static void cancel_stale(struct search *s)
{
    for (struct flight *f = s->flights; f < s->flights + s->n_flights; f++) {
        bool wanted = !f->scope;
        for (size_t i = 0; !wanted && i < f->count; i++)
            wanted = is_wanted(s, &f->batch[i]);
        if (!wanted)
            f->scope->stopped = true;
    }
}

/* Runs every pass, which takes long on a large case. */
static void rebase(struct search *s)
{
    if (s->rebasing)
        return;
    s->rebasing = true;
    while (s->successor) {
        struct candidate *k = MOVE(s->successor);
        const size_t serial = s->n_steps;
        const bool finishing = s->finishing;
        pthread_mutex_unlock(&s->lock);
        const uint64_t began = clock_ms();
        struct base *base = base_new(k, serial, finishing);
        stats_add(s->stats, COST_EDITING, clock_ms() - began);
        pthread_mutex_lock(&s->lock);
        base_release(s->base);
        s->base = base;
        cancel_stale(s);
    }
    s->rebasing = false;
    pthread_cond_broadcast(&s->changed);
}

/* The caller may write a file, and only the newest case is worth that. */
static void tell(struct search *s)
{
    if (s->telling)
        return;
    s->telling = true;
    while (s->told != s->base->analysis.serial) {
        struct base *base = s->base;
        base->holders++;
        s->told = base->analysis.serial;
        pthread_mutex_unlock(&s->lock);
        const bool goes_on = s->adopt(s->context, base->candidate);
        pthread_mutex_lock(&s->lock);
        base_release(base);
        s->result = s->result == 0 && !goes_on ? 1 : s->result;
    }
    s->telling = false;
}

static enum trial foretell(const struct search *s, const struct attempt *a)
{
    const enum trial cached = table64_get(&s->cache, a->hash);
    const bool is_hopeless = cached == TRIAL_UNKNOWN && !a->choice.edits[0]->pass->insists &&
                             !a->choice.bare && losses_cover(&s->losses, a->base, &a->loss);
    return is_hopeless ? TRIAL_RIGHT : cached;
}

/* Takes it through the gates before the driver, with the lock released. False if it fell at one. */
static bool pass_gates(struct search *s, struct attempt *a)
{
    const uint64_t began = clock_ms();
    pthread_mutex_unlock(&s->lock);
    const bool readable = prepare(s, a);
    pthread_mutex_lock(&s->lock);
    const enum trial known = readable ? foretell(s, a) : TRIAL_REJECTED;
    bool admitted = false;
    if (known == TRIAL_UNKNOWN) {
        /* Until its trial is known, a twin of it is not worth another. */
        table64_set(&s->cache, a->hash, TRIAL_REJECTED);
        pthread_mutex_unlock(&s->lock);
        admitted = s->predicate->admit(s->predicate->context, a->candidate);
        pthread_mutex_lock(&s->lock);
    }
    a->hash = known == TRIAL_UNKNOWN ? a->hash : 0;
    a->ms = clock_ms() - began;
    const bool moot = stop_requested() || (admitted && !is_wanted(s, a));
    if (moot || !admitted)
        conclude(s, a, moot ? TRIAL_UNKNOWN : known ? known : TRIAL_REJECTED);
    return admitted && !moot;
}

static bool must_pause(const struct search *s)
{
    return s->result != 0 || stop_requested();
}

/*
 * Many edits are possible only after others, and a trial for each would be most of a search whose
 * successes are dear. So an admitted candidate is edited again. False if nothing more pays.
 */
static bool deepen(struct search *s, struct economy economy, struct attempt *a)
{
    if (a->n_links == DEPTH_MAX || !beliefs_may_deepen(&s->beliefs, &a->choice))
        return false;
    const bool finishing = s->finishing;
    pthread_mutex_unlock(&s->lock);
    const uint64_t began = clock_ms();
    struct base *link = base_new(a->candidate, a->base->analysis.serial, finishing);
    stats_add(s->stats, COST_EDITING, clock_ms() - began);
    pthread_mutex_lock(&s->lock);

    struct attempt next = { .base = link };
    const double gain = a->base->tokens.count - a->tokens;
    bool passes = false;
    for (uint32_t i = 0;
         !passes && i < DEEPER_TRIES && !must_pause(s) &&
         beliefs_choose_deeper(&s->beliefs, &link->edits, economy, gain, &next.choice);
         i++) {
        link->holders++;
        s->attempts++;
        passes = pass_gates(s, &next);
    }
    a->ms += clock_ms() - began;
    if (!passes) {
        a->candidate = MOVE(link->candidate);
        base_release(link);
        return false;
    }
    link->holders--;
    s->attempts--;
    table64_set(&s->cache, a->hash, TRIAL_UNKNOWN);
    free(a->loss.ids);
    free(next.loss.ids);
    choice_join(&a->choice, &next.choice);
    a->links[a->n_links++] = link;
    a->candidate = next.candidate;
    a->tokens = next.tokens;
    a->hash = next.hash;
    a->loss = loss_of(a->base, a->candidate);
    return true;
}

static void fill_batch(struct search *s, struct terms terms, struct flight *f)
{
    const size_t wanted = MIN(terms.batch, BATCH_MAX);
    /* A success that spends its worker ends its batch. */
    const uint32_t width = terms.jobs * (terms.dearness > 0 ? 1 : (uint32_t)wanted);
    const struct economy economy = { width, terms.dearness };
    for (f->count = 0; f->count < wanted && !must_pause(s);) {
        if (s->rebasing) {
            pthread_cond_wait(&s->changed, &s->lock);
            continue;
        }
        struct attempt *a = &f->batch[f->count];
        *a = (struct attempt){ .base = s->base };
        if (!beliefs_choose(&s->beliefs, &s->base->edits, economy, &a->choice)) {
            if (f->count > 0 || !beliefs_forgive(&s->beliefs, &s->base->edits))
                return;
            continue;
        }
        s->base->holders++;
        s->attempts++;
        if (!pass_gates(s, a))
            continue;
        while (terms.deepens && deepen(s, economy, a))
            continue;
        f->count++;
    }
}

static int by_size(const void *a, const void *b)
{
    const struct attempt *x = a, *y = b;
    return x->tokens < y->tokens ? -1 : x->tokens > y->tokens;
}

/* The smallest goes first, since a crash ends the batch. */
static void test_batch(struct search *s, struct flight *f, bool may_cancel)
{
    qsort(f->batch, f->count, sizeof *f->batch, by_size);
    struct candidate *candidates[BATCH_MAX];
    for (size_t i = 0; i < f->count; i++)
        candidates[i] = f->batch[i].candidate;
    struct stop_scope scope = { 0 };
    stop_enter(&scope);
    f->scope = may_cancel ? &scope : NULL;
    pthread_mutex_unlock(&s->lock);
    const uint64_t began = clock_ms();
    const int r = s->predicate->test(s->predicate->context, candidates, f->count);
    const bool stopped = stop_requested();
    pthread_mutex_lock(&s->lock);
    f->scope = NULL;
    stop_leave(&scope);
    if (r < 0 && !stopped && s->result == 0)
        s->result = r;
    for (size_t i = 0; i < f->count; i++) {
        const enum trial trial = candidates[i]->trial;
        f->batch[i].ms += (clock_ms() - began) / f->count;
        conclude(s, &f->batch[i], stopped && trial != TRIAL_SAME ? TRIAL_UNKNOWN : trial);
    }
    rebase(s);
    tell(s);
}

static void wait_a_while(struct search *s)
{
    const struct timespec until = clock_after(IDLE_MS);
    (void)pthread_cond_clockwait(&s->changed, &s->lock, CLOCK_MONOTONIC, &until);
}

/* Nothing is left to choose, and nothing is under way. */
static void next_round(struct search *s)
{
    if (s->finishing)
        s->result = 1;
    else
        base_finish(s->base);
    s->finishing = true;
    pthread_cond_broadcast(&s->changed);
}

static void work(void *context, size_t job)
{
    struct search *s = context;
    struct flight *f = &s->flights[job];
    pthread_mutex_lock(&s->lock);
    while (!must_pause(s)) {
        const struct terms terms = s->predicate->terms(s->predicate->context);
        if (job >= terms.jobs) {
            wait_a_while(s);
            continue;
        }
        fill_batch(s, terms, f);
        if (f->count > 0)
            test_batch(s, f, terms.cancels);
        else if (s->attempts > 0 || s->rebasing || s->telling)
            wait_a_while(s);
        else if (!must_pause(s))
            next_round(s);
    }
    pthread_mutex_unlock(&s->lock);
}

int search_run(struct search *s, uint32_t jobs)
{
    AUTO_FREE struct flight *flights = s->flights = xcalloc(jobs, sizeof *flights);
    s->n_flights = jobs;
    parallel_for(jobs, jobs, work, s);
    s->flights = NULL;
    s->n_flights = 0;
    return s->result;
}
