#include "reduce/belief.h"

#include <math.h>

/* Survives once in fifty: not worth a query. */
#define HAZARD_HOPELESS 3.9
#define HAZARD_PRIOR_MAX 3.0
/* It survived, but on a case that has changed since. */
#define HAZARD_PROVEN 0.03
#define HAZARD_FORGIVEN 1.5
/* A failure needs no more of a large kernel than of a small one, so beyond this each part is safer.
 */
#define USUAL_TOKENS 2500.0
#define LEARNING_RATE 0.35
#define BOLDNESS_MAX 2.0
/* An edit that the driver turned down gets another try once the case is this much smaller. */
#define SHRINK_TO_RETRY 1.25

struct belief {
    double hazard;      /* 0: only the pass's guess is known */
    uint32_t failed_at; /* the size of the source when it was given up; or 0 */
    bool proven, busy;
    bool cheap; /* it failed before it reached the driver */
    bool swept, bare;
};

struct ranked {
    const struct edit *edit;
    double promise; /* its gain over the odds against it */
    bool bare;
};

void beliefs_free(struct beliefs *b)
{
    table64_free(&b->index);
    free(b->items);
    *b = (struct beliefs){ 0 };
}

static struct belief *known(const struct beliefs *b, const struct edit *e)
{
    const uint32_t at = table64_get(&b->index, e->key);
    return at ? &b->items[at - 1] : NULL;
}

static struct belief *belief_of(struct beliefs *b, const struct edit *e)
{
    struct belief *belief = known(b, e);
    if (belief)
        return belief;
    table64_set(&b->index, e->key, (uint32_t)b->count + 1);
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

bool beliefs_choose(struct beliefs *b, const struct edits *edits, struct choice *ret)
{
    AUTO_FREE struct ranked *ranks = xcalloc(edits->count, sizeof *ranks);
    size_t count = 0;
    for (size_t i = 0; i < edits->count; i++) {
        const struct edit *e = &edits->items[i];
        const struct belief *belief = known(b, e);
        if (belief && (belief->busy || belief->failed_at))
            continue;
        const double odds = expm1(hazard_of(b, edits, e));
        ranks[count++] = (struct ranked){ e, e->gain / odds, belief && belief->bare };
    }
    qsort(ranks, count, sizeof *ranks, by_promise);
    if (count == 0 || ranks[0].promise < b->least_share * edits->analysis->tokens->count)
        return false;

    /* One more edit pays if it raises the gain by a larger factor than it lowers the chance. */
    AUTO_FREE bool *taken = xcalloc(edits->analysis->tokens->count, sizeof *taken);
    struct claim claim = { taken, 0 };
    *ret = (struct choice){ .bare = ranks[0].bare };
    double gain = 0;
    for (size_t i = 0; i < count && ranks[i].promise > gain; i++) {
        if (!claim_take(&claim, ranks[i].edit))
            continue;
        *PUSH(ret->edits, ret->count) = ranks[i].edit;
        belief_of(b, ranks[i].edit)->busy = true;
        gain += ranks[i].edit->gain;
    }
    return true;
}

/* A step up the likelihood of what happened, shared out by each pass's part in the risk. */
static void calibrate(struct beliefs *b, const struct choice *choice, const double *hazards,
                      double total, bool survived)
{
    const double surprise = survived ? total : -total / expm1(total);
    for (size_t i = 0; i < choice->count; i++) {
        if (known(b, choice->edits[i])->hazard > 0)
            continue;
        const double step = LEARNING_RATE * MIN(surprise, 2) * hazards[i] / total;
        double *boldness = &b->boldness[pass_index(choice->edits[i]->pass)];
        *boldness = MAX(MIN(*boldness + step, BOLDNESS_MAX), -BOLDNESS_MAX);
        b->overall = MAX(MIN(b->overall + step / 3, 1), -1);
    }
}

static void blame(struct belief *belief, double hazard, double total, const struct choice *choice,
                  uint32_t size, enum trial trial)
{
    const double guilt = expm1(-hazard) / expm1(-total);
    belief->hazard = guilt < 1 ? -log1p(-guilt) : INFINITY;
    belief->proven &= belief->hazard < 1;
    if (belief->hazard < HAZARD_HOPELESS)
        return;
    belief->failed_at = size + 1;
    belief->cheap = trial == TRIAL_REJECTED;
    belief->swept = choice->swept;
}

void beliefs_learn(struct beliefs *b, const struct edits *edits, struct choice *choice,
                   enum trial trial, bool adopted)
{
    AUTO_FREE double *hazards = xcalloc(choice->count, sizeof *hazards);
    double total = 0;
    for (size_t i = 0; i < choice->count; i++)
        total += hazards[i] = hazard_of(b, edits, choice->edits[i]);
    if (trial != TRIAL_UNKNOWN)
        calibrate(b, choice, hazards, total, trial == TRIAL_SAME);

    for (size_t i = 0; i < choice->count; i++) {
        struct belief *belief = known(b, choice->edits[i]);
        belief->busy = false;
        if (adopted)
            *belief = (struct belief){ 0 };
        else if (trial == TRIAL_SAME)
            *belief = (struct belief){ .hazard = HAZARD_PROVEN / (double)choice->count,
                                       .proven = true,
                                       .bare = choice->bare };
        else if (trial != TRIAL_UNKNOWN)
            blame(belief, hazards[i], total, choice, edits->analysis->tokens->count, trial);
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
        if (bare || belief->failed_at > size * (belief->cheap ? 1 : SHRINK_TO_RETRY)) {
            *belief = (struct belief){ .hazard = HAZARD_FORGIVEN, .bare = bare };
            any = true;
        }
    }
    return any;
}
