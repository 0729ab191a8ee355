/* Programs grow while they build, and halve when one does not, as that wastes all its kernels. */
#include "daemon/screen.h"

#include "base/log.h"
#include "check/compare.h"
#include "culprit/signature.h"

void glance_clear(struct glance *g)
{
    free(g->signature);
    free(g->skipped);
}

/* Launch `i` of the `count` in the program has ended. */
static void read_launch(struct glance *g, const struct execution *e, size_t i, size_t count)
{
    const struct execution own = { .launches = &e->launches[i], .n_launches = 1 };
    g->duration_ms = e->build_ms / (uint32_t)count + e->launches[i].run_ms;
    g->skipped = xstrdup(e->launches[i].skipped);
    const bool agrees =
        !own.launches->guard_hit && places_equal(g->check->checked, g->check->execution, &own);
    g->outcome = g->skipped ? OUTCOME_SKIP : agrees ? OUTCOME_PASS : OUTCOME_WRONG;
}

static void read_failure(struct glance *g, const struct execution *e)
{
    g->outcome = e->outcome;
    g->signature = signature_of(e, NULL);
    g->skipped = e->outcome == OUTCOME_SKIP ? xstrdup(e->detail) : NULL;
    g->duration_ms = e->total_ms;
}

static void adapt(struct screen *s, const struct execution *e)
{
    if (e->phase == PHASE_BUILD) {
        s->extra = s->extra / 2;
        return;
    }
    if (!s->fixed_ms || e->build_ms < s->fixed_ms)
        s->fixed_ms = MAX(e->build_ms, 1);
    s->extra = s->fixed_ms < SHARED_BUILD_MIN_MS ? 0 : MIN(s->extra + 1, SCREEN_BATCH_MAX - 1);
}

/* Returns how many of the kernels it has settled, from the first on. */
static int run_program(struct screen *s, struct helpers *helpers, struct glance *const *glances,
                       size_t count, uint32_t deadline_ms, struct error *error)
{
    struct recipe recipes[SCREEN_BATCH_MAX];
    for (size_t i = 0; i < count; i++)
        recipes[i] = *glances[i]->recipe;
    AUTO_CASE *program = generate_batch(recipes, count);
    AUTO_EXECUTION *e = NULL;
    const struct job job = { .c = program, .deadline_ms = deadline_ms };
    const int r = pool_run(helpers->pool, s->driver, &job, &e, error);
    if (r < 0)
        return r;

    log_debug("%s on a program of %zu kernels: %s", s->driver->name, count,
              outcome_name(e->outcome));
    adapt(s, e);
    size_t settled = MIN(e->n_launches, count);
    for (size_t i = 0; i < settled; i++)
        read_launch(glances[i], e, i, count);
    if (settled < count && (e->phase == PHASE_RUN || count == 1))
        read_failure(glances[settled++], e);
    return (int)settled;
}

int screen_run(struct screen *s, struct helpers *helpers, struct glance *const *glances,
               size_t count, uint32_t deadline_ms, struct error *error)
{
    /* The kernels before this one include one that breaks the build. */
    size_t suspects_end = 0;
    for (size_t at = 0; at < count;) {
        const size_t most = at < suspects_end ? (suspects_end - at + 1) / 2 : count - at;
        const size_t size = MIN(most, s->extra + 1);
        const int settled = run_program(s, helpers, glances + at, size, deadline_ms, error);
        if (settled < 0)
            return settled;
        if (settled == 0)
            suspects_end = at + size;
        else if (size == 1 && glances[at]->outcome != OUTCOME_PASS)
            suspects_end = 0;
        at += (size_t)settled;
    }
    return 0;
}
