/* Where the time of a reduction goes. Any thread may add to it. */
#pragma once

#include <jansson.h>
#include <pthread.h>

#include "reduce/pass.h"

/* These are summed over the jobs. */
enum cost {
    COST_EDITING,
    COST_PARSING,
    COST_CHECKING,
    COST_STARTING, /* waiting for a worker */
    COST_DRIVER,
    COST_JUDGING,
    N_COSTS,
};

struct stats {
    pthread_mutex_t lock;
    uint64_t cost_ms[N_COSTS];
    /* A candidate counts for each of its edits' passes, by their part in its gain. */
    struct pass_stats {
        const char *name;
        double candidates, survived, tokens, ms;
    } passes[PASSES_MAX];
    json_t *phases; /* seconds, by name */
    const char *phase;
    uint64_t phase_began;
};

void stats_init(struct stats *s);
void stats_clear(struct stats *s);
void stats_add(struct stats *s, enum cost cost, uint64_t ms);
/* `tokens` is how many the best case lost by it. */
void stats_add_candidate(struct stats *s, const struct edit *const *edits, size_t count,
                         bool survived, uint32_t tokens, uint64_t ms);
void stats_enter(struct stats *s, const char *phase);
/*
 * {"phases": {name: seconds}, "work": {name: seconds},
 *  "passes": [{"name", "candidates", "survived", "tokens", "seconds"}]}
 */
json_t *stats_json(struct stats *s);
