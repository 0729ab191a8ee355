#include "reduce/belief.h"

#include <math.h>

/* Survives once in fifty: not worth a query. */
#define HAZARD_HOPELESS 3.9
#define HAZARD_PRIOR_MAX 3.0
/* It survived, but on a case that has changed since. */
#define HAZARD_PROVEN 0.06
#define STRIKES_MAX 3
#define HAZARD_FORGIVEN 1.5
/* A failure needs no more of a large kernel than of a small one, so beyond this each part is safer.
 */
#define USUAL_TOKENS 2500.0
#define LEARNING_RATE 0.35
#define BOLDNESS_MAX 2.0
/* An edit that the driver turned down gets another try once the case is this much smaller. */
#define SHRINK_TO_RETRY 1.25
/* With so many candidates at once, one can be spared for the proven edits alone. */
#define WIDE 6
/* That of a set whose hazard is 1, as the best set's about is. */
#define USUAL_CHANCE 0.37
#define THRIFT_MIN 0.3
/* The keys of deeper edits may never come again, so the first ones take the blame each time. */
#define DEEP_FAILURES_MAX 2

struct belief {
    double hazard;      /* 0: only the pass's guess is known */
    uint32_t failed_at; /* the size of the source when it was given up; or 0 */
    size_t failed_in;   /* the serial of that case */
    bool proven, rides, busy;
    bool cheap; /* it failed before it reached the driver */
    bool swept, bare;
    uint32_t deep_failures;
};

struct doubtful {
    uint64_t key;
    struct belief before;
};

struct ranked {
    const struct edit *edit;
    double promise; /* its gain over the odds against it */
    struct belief belief;
};

void beliefs_free(struct beliefs *b)
{
    table64_free(&b->index);
    free(b->items);
    free(b->doubtful);
    *b = (struct beliefs){ 0 };
}

static struct belief *known(const struct beliefs *b, const struct edit *e)
{
    const uint32_t at = table64_get(&b->index, e->key);
    return at ? &b->items[at - 1] : NULL;
}

static struct belief *belief_of(struct beliefs *b, uint64_t key)
{
    const uint32_t at = table64_get(&b->index, key);
    if (at)
        return &b->items[at - 1];
    table64_set(&b->index, key, (uint32_t)b->count + 1);
    return PUSH(b->items, b->count);
}

static double hazard_of(const struct beliefs *b, const struct edits *edits, const struct edit *e)
{
    const struct belief *belief = known(b, e);
    if (belief && belief->proven)
        return belief->hazard;
    const double share =
        MIN(MAX(e->gain - e->bonus, 0) / (edits->analysis->tokens->count + 1), 0.9);
    const double dilution = MIN(USUAL_TOKENS / (edits->analysis->tokens->count + 1), 1);
    const double guess = e->pass->hazard * e->risk * dilution - e->pass->density * log1p(-share);
    const double prior = guess * exp(-b->boldness[pass_index(e->pass)] - b->overall);
    return MAX(MIN(prior, HAZARD_PRIOR_MAX), belief ? belief->hazard : 0);
}

/* Later edits first among equals, so that uses go before their definitions. */
static int by_promise(const void *a, const void *b)
{
    const struct ranked *x = a, *y = b;
    if (x->promise != y->promise)
        return x->promise > y->promise ? -1 : 1;
    return x->edit > y->edit ? -1 : 1;
}

/* The edits that are worth a thought, best first. Proven ones that may ride go to `riders`. */
struct ranking {
    struct ranked *others, *riders;
    size_t n_others, n_riders;
    bool *ridden; /* by token */
};

static void ranking_clear(struct ranking *r)
{
    free(r->others);
    free(r->riders);
    free(r->ridden);
}

static void rank(const struct beliefs *b, const struct edits *edits, struct ranking *ret)
{
    struct ranked *all = ret->others = xcalloc(edits->count, sizeof *all);
    size_t count = 0;
    for (const struct edit *e = edits->items; e && e < edits->items + edits->count; e++) {
        const struct belief *belief = known(b, e);
        if (!belief || (!belief->failed_at && (!belief->busy || belief->rides)))
            all[count++] = (struct ranked){ e, e->gain / expm1(hazard_of(b, edits, e)),
                                            belief ? *belief : (struct belief){ 0 } };
    }
    qsort(all, count, sizeof *all, by_promise);

    struct claim claim = { ret->ridden = xcalloc(edits->analysis->tokens->count, sizeof(bool)), 0 };
    for (const struct ranked *r = all; r < all + count; r++) {
        if (r->belief.rides && claim_take(&claim, r->edit))
            *PUSH(ret->riders, ret->n_riders) = *r;
        else if (!r->belief.busy && !r->belief.rides)
            all[ret->n_others++] = *r;
    }
}

/* It changes only what the riders are about to remove. */
static bool is_overtaken(const struct ranking *r, const struct edit *e)
{
    for (size_t i = 0; i < e->n_splices; i++)
        if (!r->ridden[e->splices[i].first] || !r->ridden[e->splices[i].last])
            return false;
    return !e->change;
}

static void take(struct beliefs *b, const struct ranked *r, struct choice *choice)
{
    choice->bare = choice->count == 0 ? r->belief.bare : choice->bare;
    *PUSH(choice->edits, choice->count) = r->edit;
    choice->own++;
    belief_of(b, r->edit->key)->busy = true;
}

static bool take_riders_alone(struct beliefs *b, const struct ranking *r, struct choice *choice)
{
    bool any_new = false;
    for (size_t i = 0; i < r->n_riders; i++)
        any_new |= !r->riders[i].belief.busy;
    for (size_t i = 0; any_new && i < r->n_riders; i++)
        take(b, &r->riders[i], choice);
    return any_new;
}

/*
 * One more edit pays if it raises the gain by a larger factor than it lowers the chance. But where
 * successes are dear, few and large ones are better; and where many are merged, small and sure
 * ones.
 */
static double thrift_of(struct economy economy)
{
    return MAX(pow(economy.width / 2.0, 0.4), 1) *
           MAX(1 / (1 + USUAL_CHANCE * economy.dearness), THRIFT_MIN);
}

/* Adds to a `gain` for as long as that pays. */
static void take_promising(struct beliefs *b, const struct ranking *r, struct economy economy,
                           double gain, uint32_t size, struct choice *choice)
{
    AUTO_FREE bool *taken = xcalloc(size, sizeof *taken);
    struct claim claim = { taken, 0 };
    const double thrift = thrift_of(economy);
    for (const struct ranked *next = r->others; next < r->others + r->n_others; next++) {
        if (next->promise <= (gain > 0 ? thrift * gain : b->least_share * size))
            break;
        if (!is_overtaken(r, next->edit) && claim_take(&claim, next->edit)) {
            take(b, next, choice);
            gain += next->edit->gain;
        }
    }
    for (size_t i = 0; choice->own > 0 && i < r->n_riders; i++)
        if (claim_take(&claim, r->riders[i].edit))
            *PUSH(choice->edits, choice->count) = r->riders[i].edit;
}

bool beliefs_choose(struct beliefs *b, const struct edits *edits, struct economy economy,
                    struct choice *ret)
{
    AUTO(ranking_clear) struct ranking r = { 0 };
    rank(b, edits, &r);
    *ret = (struct choice){ 0 };
    if ((economy.width >= WIDE || b->strikes >= STRIKES_MAX) && take_riders_alone(b, &r, ret))
        return true;
    take_promising(b, &r, economy, 0, edits->analysis->tokens->count, ret);
    return ret->count > 0 || take_riders_alone(b, &r, ret);
}

bool beliefs_may_deepen(const struct beliefs *b, const struct choice *first)
{
    bool may = !first->bare;
    for (size_t i = 0; may && i < first->own; i++)
        may = known(b, first->edits[i])->deep_failures < DEEP_FAILURES_MAX;
    return may;
}

bool beliefs_choose_deeper(struct beliefs *b, const struct edits *edits, struct economy economy,
                           double gain, struct choice *ret)
{
    AUTO(ranking_clear) struct ranking r = { 0 };
    rank(b, edits, &r);
    *ret = (struct choice){ 0 };
    take_promising(b, &r, economy, MAX(gain, 1), edits->analysis->tokens->count, ret);
    return ret->count > 0;
}

void choice_join(struct choice *first, struct choice *deeper)
{
    struct choice both = { .own = first->own + deeper->own,
                           .bare = deeper->bare,
                           .swept = first->swept || deeper->swept,
                           .deep = true };
    const struct choice *const parts[] = { first, deeper };
    for (size_t k = 0; k < ARRAY_SIZE(parts); k++)
        for (size_t i = 0; i < parts[k]->own; i++)
            *PUSH(both.edits, both.count) = parts[k]->edits[i];
    for (size_t k = 0; k < ARRAY_SIZE(parts); k++)
        for (size_t i = parts[k]->own; i < parts[k]->count; i++)
            *PUSH(both.edits, both.count) = parts[k]->edits[i];
    free(first->edits);
    free(deeper->edits);
    *first = both;
    *deeper = (struct choice){ 0 };
}

void beliefs_prove(struct beliefs *b, const uint64_t *keys, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct belief *belief = belief_of(b, keys[i]);
        *belief = (struct belief){ .hazard = HAZARD_PROVEN / (double)count,
                                   .proven = true,
                                   .rides = true,
                                   .busy = belief->busy,
                                   .bare = belief->bare };
    }
}

/* A step up the likelihood of what happened, shared out by each pass's part in the risk. */
static void calibrate(struct beliefs *b, const struct choice *choice, const double *hazards,
                      double total, bool survived)
{
    const double surprise = survived ? total : -total / expm1(total);
    for (size_t i = 0; i < choice->own; i++) {
        if (known(b, choice->edits[i])->hazard > 0)
            continue;
        const double step = LEARNING_RATE * MIN(surprise, 2) * hazards[i] / total;
        double *boldness = &b->boldness[pass_index(choice->edits[i]->pass)];
        *boldness = MAX(MIN(*boldness + step, BOLDNESS_MAX), -BOLDNESS_MAX);
        b->overall = MAX(MIN(b->overall + step / 3, 1), -1);
    }
}

static void blame(struct belief *belief, double hazard, double total, const struct choice *choice,
                  const struct analysis *s, enum trial trial)
{
    const double guilt = expm1(-hazard) / expm1(-total);
    belief->hazard = guilt < 1 ? -log1p(-guilt) : INFINITY;
    belief->proven &= belief->hazard < 1;
    belief->deep_failures += choice->deep;
    if (belief->hazard < HAZARD_HOPELESS)
        return;
    belief->failed_at = s->tokens->count + 1;
    belief->failed_in = s->serial;
    belief->cheap = trial == TRIAL_REJECTED;
    belief->swept = choice->swept;
}

/* The riders have survived, or are to blame. */
static void settle_doubts(struct beliefs *b, bool blamed)
{
    while (blamed && b->n_doubtful > 0) {
        const struct doubtful *d = &b->doubtful[--b->n_doubtful];
        struct belief *belief = belief_of(b, d->key);
        if (!belief->busy && !belief->proven)
            *belief = d->before;
    }
    free(MOVE(b->doubtful));
    b->n_doubtful = b->strikes = 0;
}

static void learn_success(struct beliefs *b, const struct choice *choice, bool adopted)
{
    bool had_riders = false;
    for (size_t i = 0; i < choice->count; i++) {
        struct belief *belief = known(b, choice->edits[i]);
        had_riders |= belief->rides;
        if (adopted)
            *belief = (struct belief){ 0 };
        else if (i < choice->own)
            *belief = (struct belief){ .hazard = HAZARD_PROVEN / (double)choice->own,
                                       .proven = true,
                                       .rides = true,
                                       .bare = choice->bare };
    }
    if (had_riders)
        settle_doubts(b, false);
}

static void learn_failure(struct beliefs *b, const struct edits *edits, const struct choice *choice,
                          const double *hazards, double total, enum trial trial)
{
    bool had_riders = false, were_alone = false;
    for (size_t i = choice->own; i < choice->count; i++)
        had_riders |= known(b, choice->edits[i])->rides;
    for (size_t i = 0; i < choice->own; i++) {
        struct belief *belief = known(b, choice->edits[i]);
        if (had_riders)
            *PUSH(b->doubtful, b->n_doubtful) = (struct doubtful){ choice->edits[i]->key, *belief };
        were_alone |= belief->rides;
        belief->rides = false;
        blame(belief, hazards[i], total, choice, edits->analysis, trial);
    }
    b->strikes += had_riders;
    if (were_alone)
        settle_doubts(b, true);
}

/* One that has been adopted meanwhile has no hazard. */
static bool has_failed_rider(const struct beliefs *b, const struct choice *choice)
{
    for (size_t i = choice->own; i < choice->count; i++)
        if (!known(b, choice->edits[i])->rides && known(b, choice->edits[i])->hazard > 0)
            return true;
    return false;
}

void beliefs_learn(struct beliefs *b, const struct edits *edits, struct choice *choice,
                   enum trial trial, bool adopted)
{
    AUTO_FREE double *hazards = xcalloc(choice->own, sizeof *hazards);
    double total = 0;
    for (size_t i = 0; i < choice->own; i++) {
        total += hazards[i] = hazard_of(b, edits, choice->edits[i]);
        known(b, choice->edits[i])->busy = false;
    }
    if (trial == TRIAL_SAME || (trial != TRIAL_UNKNOWN && !has_failed_rider(b, choice))) {
        calibrate(b, choice, hazards, total, trial == TRIAL_SAME);
        if (trial == TRIAL_SAME)
            learn_success(b, choice, adopted);
        else
            learn_failure(b, edits, choice, hazards, total, trial);
    }
    free(choice->edits);
    *choice = (struct choice){ 0 };
}

bool beliefs_forgive(struct beliefs *b, const struct edits *edits)
{
    const struct analysis *s = edits->analysis;
    const uint32_t size = s->tokens->count + 1;
    bool any = false;
    for (size_t i = 0; i < edits->count; i++) {
        struct belief *belief = known(b, &edits->items[i]);
        if (!belief || !belief->failed_at)
            continue;
        /* Dead code computes no wrong value, but it can bring a compiler down. */
        const bool bare = belief->swept && !s->spot.in_argument;
        /* Even an edit that takes no token, as one of the launch, can make another valid. */
        const bool has_changed =
            belief->cheap
                ? belief->failed_in < s->serial
                : belief->failed_at > size * (edits->items[i].pass->insists ? 1 : SHRINK_TO_RETRY);
        if (bare || has_changed) {
            *belief = (struct belief){ .hazard = HAZARD_FORGIVEN, .bare = bare };
            any = true;
        }
    }
    return any;
}
