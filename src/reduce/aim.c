#include "reduce/aim.h"

#include "culprit/signature.h"
#include "driver/stacks/list.h"

void oracle_init(struct oracle *o, struct helpers *helpers, const struct reduce_options *options,
                 struct stats *stats)
{
    *o = (struct oracle){ .helpers = helpers,
                          .options = options,
                          .stats = stats,
                          .ready = 1,
                          .blemishes = SIZE_MAX,
                          .steps = STEPS_USUAL,
                          .target = target_of_driver(options->driver, NULL),
                          .tries = 1 };
    patience_init(&o->patience);
    pthread_mutex_init(&o->lock, NULL);
}

void oracle_clear(struct oracle *o)
{
    failure_clear(&o->failure);
    failure_clear(&o->failure_in_clone);
    execution_free(o->sub_groups);
    strings_free(&o->others);
    patience_clear(&o->patience);
    case_free(o->near_miss.c);
    pthread_mutex_destroy(&o->lock);
}

size_t oracle_count_blemishes(const struct oracle *o, const struct candidate *k)
{
    return candidate_count_blemishes(k->check) +
           (check_find_open_literal(k->check, o->options->driver, k->c) > 0);
}

/* Some drivers refuse a program without one, and nobody would thank us for that report. */
static bool has_kernel(const struct check *v)
{
    if (!v->compiles)
        return false;
    FOR_CHILDREN (n, v->tree->nodes)
        if (n->is_kernel && n->body)
            return true;
    return false;
}

void oracle_fit_steps(struct oracle *o, const struct candidate *k)
{
    o->steps = k->check->steps * 2 + 20000;
}

/* Without the callers that a clone does not share with other workers. */
static struct failure failure_as_in_clone(const struct oracle *o, const struct execution *e)
{
    struct execution inner = *e;
    for (size_t i = e->n_frames; i-- > 0;)
        if (threadless_replaces(o->options->driver->stack, e->frames[i].module))
            inner.n_frames = i;
    return failure_of(&inner, NULL);
}

void oracle_aim(struct oracle *o, const struct candidate *original, const struct execution *e)
{
    failure_clear(&o->failure);
    failure_clear(&o->failure_in_clone);
    o->failure = failure_of(e, NULL);
    o->failure_in_clone = failure_as_in_clone(o, e);
    o->compiles = original->check->compiles;
    o->has_kernel = has_kernel(original->check);
    o->blemishes = oracle_count_blemishes(o, original);
    oracle_fit_steps(o, original);
    o->in_compiler = e->phase == PHASE_RUN && original->check->answer != CHECK_VALID &&
                     signature_is_compilers(e);
    const bool hang = e->outcome == OUTCOME_HANG;
    patience_aim(&o->patience, e);
    o->fixed_ms = e->build_ms;
    o->each_ms = e->total_ms;
    o->may_batch = o->failure.phase == PHASE_RUN && !hang && original->c->language->is_source;
}

struct failure oracle_failure_of(const struct oracle *o, const struct execution *e)
{
    return e->in_clone ? failure_as_in_clone(o, e) : failure_of(e, NULL);
}

bool oracle_allows(const struct oracle *o, const struct candidate *k)
{
    const struct check *v = k->check;
    return !o->compiles ||
           (v->compiles && (v->answer != CHECK_INVALID || o->in_compiler) &&
            oracle_count_blemishes(o, k) <= o->blemishes && (has_kernel(v) || !o->has_kernel));
}

bool oracle_spends_workers(const struct oracle *o)
{
    return o->failure.guard ||
           (outcome_is_failure(o->failure.outcome) && o->failure.outcome != OUTCOME_WRONG &&
            o->failure.outcome != OUTCOME_BUILD_ERROR);
}

uint32_t oracle_time_in_phase(const struct oracle *o, const struct execution *e)
{
    return o->failure.phase == PHASE_BUILD ? e->build_ms : e->total_ms - e->build_ms;
}
