#include "reduce/terms.h"

/* More candidates at once than this find little that the others do not. */
#define WIDTH_MAX 24
/* Where each success costs a GPU context, more at once are mostly wasted. */
#define CONTEXT_JOBS_MAX 2
#define CONTEXT_BATCH 3
/* They start side by side in little more than the time of one, but each holds the GPU's memory. */
#define SPARE_CONTEXTS_MAX 8

/* Each success then takes a new context, whose start outlasts dozens of trials. */
static bool spends_contexts(const struct oracle *o)
{
    return o->options->driver->hardware && oracle_spends_workers(o);
}

uint32_t terms_spare_contexts(const struct oracle *o)
{
    return o->options->driver->hardware ? MIN(o->options->jobs + 1, SPARE_CONTEXTS_MAX) : 0;
}

/* One is always there for the confirmation. */
uint32_t terms_spares_wanted(const struct oracle *o)
{
    if (spends_contexts(o))
        return terms_spare_contexts(o);
    return oracle_spends_workers(o) && !o->in_clones ? o->ready : 1;
}

void terms_note_cost(struct oracle *o, const struct execution *e, size_t count)
{
    if (e->outcome == OUTCOME_HANG || e->phase == PHASE_BUILD)
        return;
    pthread_mutex_lock(&o->lock);
    o->fixed_ms = MIN(o->fixed_ms, e->build_ms);
    o->each_ms = (o->each_ms + MAX(e->total_ms - o->fixed_ms, 1) / (double)count) / 2;
    pthread_mutex_unlock(&o->lock);
    patience_note_time(&o->patience, oracle_time_in_phase(o, e));
}

struct terms terms_of_oracle(void *context)
{
    struct oracle *o = context;
    const bool hang = o->failure.outcome == OUTCOME_HANG, is_dear = spends_contexts(o);
    const uint32_t lent = o->lent, free_jobs = MAX(o->ready, lent + 1) - lent;
    const uint32_t jobs = is_dear ? MIN(free_jobs, CONTEXT_JOBS_MAX) : free_jobs;
    const uint32_t deadline_ms = hang ? patience_deadline(&o->patience) : 0;
    const double usual_ms = patience_usual_ms(&o->patience);
    pthread_mutex_lock(&o->lock);
    const double fixed_ms = o->fixed_ms, each_ms = MAX(hang ? usual_ms : o->each_ms, 1);
    pthread_mutex_unlock(&o->lock);
    const double batch = !o->may_batch || o->tries > 1     ? 1
                         : fixed_ms >= SHARED_BUILD_MIN_MS ? 1 + 1.5 * fixed_ms / each_ms
                         : is_dear                         ? CONTEXT_BATCH
                                                           : 1;
    const uint32_t restart_ms = oracle_spends_workers(o) && !o->in_clones ? o->start_ms : 0;
    return (struct terms){ .jobs = jobs,
                           .batch = MAX((uint32_t)MIN(batch, (double)WIDTH_MAX / jobs), 1),
                           .dearness = (deadline_ms + restart_ms) / (fixed_ms + each_ms),
                           .deepens = is_dear,
                           .cancels = (o->in_clones && oracle_spends_workers(o)) || hang };
}
