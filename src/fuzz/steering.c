#include "fuzz/steering.h"

#include <pthread.h>

enum { MEMORY = 512, LEARNT_MAX = 16 };
/* Before any is tried, one kernel in this many with a cause's traits is taken to fail. */
#define PRIOR_KERNELS 4.0
/* Fewer failures than this share a trait by chance. */
#define FAILURES_TO_LEARN 3

struct rule {
    int64_t reproducer; /* 0 if it was learnt */
    struct traits traits, hidden_by;
    enum waste prior;
    double chance;
};

struct sample {
    struct traits traits;
    enum waste waste;
};

struct steering {
    pthread_mutex_t lock;
    struct rule *causes;
    size_t n_causes;
    struct rule learnt[LEARNT_MAX];
    size_t n_learnt;
    struct sample samples[MEMORY]; /* a ring */
    size_t n_seen;
};

struct steering *steering_new(void)
{
    struct steering *s = xcalloc(1, sizeof *s);
    pthread_mutex_init(&s->lock, NULL);
    return s;
}

void steering_free(struct steering *s)
{
    if (!s)
        return;
    pthread_mutex_destroy(&s->lock);
    free(s->causes);
    free(s);
}

static size_t count_samples(const struct steering *s)
{
    return MIN(s->n_seen, MEMORY);
}

static bool applies(const struct rule *rule, const struct traits *traits)
{
    return traits_contain(traits, &rule->traits) && !traits_overlap(traits, &rule->hidden_by);
}

/* Rates the rule, and marks the samples that it accounts for. */
static void rate(const struct steering *s, struct rule *rule, bool *explained)
{
    if (traits_are_empty(&rule->traits)) {
        rule->chance = 1;
        return;
    }
    double waste = rule->prior, kernels = PRIOR_KERNELS;
    for (size_t i = 0; i < count_samples(s); i++) {
        if (applies(rule, &s->samples[i].traits)) {
            waste += s->samples[i].waste;
            kernels++;
            explained[i] = true;
        }
    }
    rule->chance = 1 / (1 + waste / kernels);
}

/* The trait that best marks the failures left: many have it, and few others. TRAIT_COUNT if none.
 */
static uint32_t most_telling(const struct steering *s, const bool *explained)
{
    uint32_t best = TRAIT_COUNT;
    double best_score = 0;
    for (uint32_t trait = 0; trait < TRAIT_COUNT; trait++) {
        double kernels = PRIOR_KERNELS, failures = 0;
        for (size_t i = 0; i < count_samples(s); i++) {
            if (!explained[i] && traits_have(&s->samples[i].traits, trait)) {
                kernels++;
                failures += s->samples[i].waste != WASTE_NONE;
            }
        }
        if (failures >= FAILURES_TO_LEARN && failures * failures / kernels > best_score) {
            best_score = failures * failures / kernels;
            best = trait;
        }
    }
    return best;
}

static void revise(struct steering *s, bool relearn)
{
    bool explained[MEMORY] = { false };
    for (size_t i = 0; i < s->n_causes; i++)
        rate(s, &s->causes[i], explained);
    s->n_learnt = relearn ? 0 : s->n_learnt;
    for (size_t i = 0; i < s->n_learnt; i++)
        rate(s, &s->learnt[i], explained);
    while (relearn && s->n_learnt < LEARNT_MAX) {
        const uint32_t trait = most_telling(s, explained);
        if (trait == TRAIT_COUNT)
            break;
        s->learnt[s->n_learnt] = (struct rule){ .traits = traits_single(trait) };
        rate(s, &s->learnt[s->n_learnt++], explained);
    }
}

bool steering_knows(struct steering *s, int64_t reproducer)
{
    bool known = false;
    pthread_mutex_lock(&s->lock);
    for (size_t i = 0; i < s->n_causes; i++)
        known |= s->causes[i].reproducer == reproducer;
    pthread_mutex_unlock(&s->lock);
    return known;
}

void steering_add_cause(struct steering *s, int64_t reproducer, const struct traits *traits,
                        const struct traits *hidden_by, enum waste waste)
{
    pthread_mutex_lock(&s->lock);
    *PUSH(s->causes, s->n_causes) = (struct rule){ reproducer, *traits, *hidden_by, waste, 1 };
    revise(s, true);
    pthread_mutex_unlock(&s->lock);
}

void steering_learn(struct steering *s, const struct traits *traits, enum waste waste)
{
    pthread_mutex_lock(&s->lock);
    s->samples[s->n_seen++ % MEMORY] = (struct sample){ *traits, waste };
    revise(s, waste != WASTE_NONE);
    pthread_mutex_unlock(&s->lock);
}

static double least_chance(const struct rule *rules, size_t count, const struct traits *traits)
{
    double chance = 1;
    for (size_t i = 0; i < count; i++)
        if (applies(&rules[i], traits))
            chance = MIN(chance, rules[i].chance);
    return chance;
}

double steering_chance(struct steering *s, const struct traits *traits)
{
    pthread_mutex_lock(&s->lock);
    const double by_causes = least_chance(s->causes, s->n_causes, traits);
    const double by_learnt = least_chance(s->learnt, s->n_learnt, traits);
    pthread_mutex_unlock(&s->lock);
    return MIN(by_causes, by_learnt);
}
