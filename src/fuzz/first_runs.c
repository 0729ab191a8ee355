/* Programs grow while they build, and halve when one does not, as that wastes all its kernels. */
#include "fuzz/first_runs.h"

#include "base/log.h"
#include "reduce/batch.h"

/* Twice what the slowest ordinary kernel takes to compile. What outlasts it goes to the judge. */
#define DEADLINE_MS 5000

struct program {
    struct pool *pool;
    struct target *target;
    /* The cases, and where their runs go. */
    struct candidate *const *cases;
    struct execution **const *runs;
    size_t count;
};

static void adapt(struct target *t, const struct execution *e)
{
    if (e->phase == PHASE_BUILD) {
        t->extra = t->extra / 2;
        return;
    }
    if (!t->fixed_ms || e->build_ms < t->fixed_ms)
        t->fixed_ms = MAX(e->build_ms, 1);
    t->extra = t->fixed_ms < SHARED_BUILD_MIN_MS ? 0 : MIN(t->extra + 1, ROUND_MAX - 1);
}

/* Moves the first `count` launches to an execution of their own. */
static struct execution *split_off(struct execution *e, size_t count, uint32_t build_ms)
{
    struct execution *own = xcalloc(1, sizeof *own);
    *own = (struct execution){ .detail = xstrdup(""),
                               .build_log = xstrdup(e->build_log),
                               .log = xstrdup(e->log),
                               .build_ms = build_ms,
                               .total_ms = build_ms };
    for (size_t i = 0; i < count; i++) {
        *PUSH(own->launches, own->n_launches) = e->launches[i];
        own->total_ms += e->launches[i].run_ms;
    }
    e->n_launches -= count;
    memmove(e->launches, e->launches + count, e->n_launches * sizeof *e->launches);
    return own;
}

/* Returns how many of the cases have had their run, from the first on. */
static int run_program(const struct program *p, struct error *error)
{
    AUTO_CASE *joined = batch_join(p->cases, p->count);
    AUTO_EXECUTION *e = NULL;
    const struct job job = { .c = joined, .deadline_ms = DEADLINE_MS };
    const int r = pool_run(p->pool, p->target->driver, &job, &e, error);
    if (r < 0)
        return r;
    log_debug("%s on a program of %zu kernels: %s", p->target->name, p->count,
              outcome_name(e->outcome));
    if (e->outcome != OUTCOME_SKIP)
        adapt(p->target, e);

    int done = 0;
    for (; p->count > 1 && done < (int)p->count; done++) {
        const size_t launches = p->cases[done]->c->n_launches;
        if (launches > e->n_launches)
            break;
        *p->runs[done] = split_off(e, launches, e->build_ms / (uint32_t)p->count);
    }
    if (done < (int)p->count && (e->phase == PHASE_RUN || p->count == 1))
        *p->runs[done++] = MOVE(e);
    return done;
}

/* Runs cases that may all share a program. */
static int run_all(const struct program *all, struct error *error)
{
    /* The cases before this one include one that breaks the build. */
    size_t suspects_end = 0;
    for (size_t at = 0; at < all->count;) {
        const size_t most = at < suspects_end ? (suspects_end - at + 1) / 2 : all->count - at;
        const struct program p = { all->pool, all->target, all->cases + at, all->runs + at,
                                   MIN(most, all->target->extra + 1) };
        const int done = run_program(&p, error);
        if (done < 0)
            return done;
        if (done == 0)
            suspects_end = at + p.count;
        else if (p.count == 1 && (*p.runs[0])->outcome != OUTCOME_PASS)
            suspects_end = 0;
        at += (size_t)done;
    }
    return 0;
}

int first_runs_make(struct round *round, size_t target, struct error *error)
{
    struct candidate candidates[ROUND_MAX], *cases[ROUND_MAX];
    struct execution **runs[ROUND_MAX];
    struct program p = { round->helpers->pool, &round->fuzzer->targets[target], cases, runs, 0 };
    int r = 0;
    for (size_t i = 0; r >= 0 && i < round->count; i++) {
        struct draw *d = &round->draws[i];
        if (!d->on[target].wanted || !d->check || d->check->answer != CHECK_VALID)
            continue;
        candidates[i] = (struct candidate){ .c = d->drawn.c, .check = d->check };
        cases[p.count] = &candidates[i];
        runs[p.count] = &d->on[target].first_run;
        AUTO_FREE char *refusal = driver_refusal(p.target->driver, d->drawn.c);
        if (!refusal && batch_accepts(cases[0], cases[p.count]))
            p.count++;
        else
            r = run_all(&(struct program){ p.pool, p.target, cases + p.count, runs + p.count, 1 },
                        error);
    }
    return r < 0 ? r : run_all(&p, error);
}
