#include "reduce/stats.h"

#include "base/clock.h"

void stats_init(struct stats *s)
{
    *s = (struct stats){ .lock = PTHREAD_MUTEX_INITIALIZER, .phases = json_object() };
}

void stats_clear(struct stats *s)
{
    json_decref(s->phases);
}

void stats_add(struct stats *s, enum cost cost, uint64_t ms)
{
    pthread_mutex_lock(&s->lock);
    s->cost_ms[cost] += ms;
    pthread_mutex_unlock(&s->lock);
}

void stats_add_candidate(struct stats *s, const struct edit *const *edits, size_t count,
                         bool survived, uint32_t tokens, uint64_t ms)
{
    double gain = 0;
    for (size_t i = 0; i < count; i++)
        gain += edits[i]->gain;
    pthread_mutex_lock(&s->lock);
    for (size_t i = 0; i < count; i++) {
        struct pass_stats *p = &s->passes[pass_index(edits[i]->pass)];
        const double part = edits[i]->gain / gain;
        p->name = edits[i]->pass->name;
        p->candidates += part;
        p->survived += survived ? part : 0;
        p->tokens += part * tokens;
        p->ms += part * (double)ms;
    }
    pthread_mutex_unlock(&s->lock);
}

void stats_enter(struct stats *s, const char *phase)
{
    const uint64_t now = clock_ms();
    pthread_mutex_lock(&s->lock);
    if (s->phase)
        json_object_set_new(s->phases, s->phase,
                            json_real(json_number_value(json_object_get(s->phases, s->phase)) +
                                      (double)(now - s->phase_began) / 1000));
    s->phase = phase;
    s->phase_began = now;
    pthread_mutex_unlock(&s->lock);
}

json_t *stats_json(struct stats *s)
{
    static const char *const costs[N_COSTS] = {
        [COST_EDITING] = "editing",           [COST_PARSING] = "clang", [COST_CHECKING] = "checker",
        [COST_STARTING] = "starting workers", [COST_DRIVER] = "driver", [COST_JUDGING] = "judge",
    };
    json_t *work = json_object(), *passes = json_array();
    pthread_mutex_lock(&s->lock);
    for (size_t i = 0; i < N_COSTS; i++)
        json_object_set_new(work, costs[i], json_real((double)s->cost_ms[i] / 1000));
    for (size_t i = 0; i < PASSES_MAX; i++) {
        const struct pass_stats *p = &s->passes[i];
        if (p->candidates > 0)
            json_array_append_new(passes,
                                  json_pack("{ss sf sf sf sf}", "name", p->name, "candidates",
                                            p->candidates, "survived", p->survived, "tokens",
                                            p->tokens, "seconds", p->ms / 1000));
    }
    json_t *all =
        json_pack("{so so so}", "phases", json_copy(s->phases), "work", work, "passes", passes);
    pthread_mutex_unlock(&s->lock);
    return all;
}
