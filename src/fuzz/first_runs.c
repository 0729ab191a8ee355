/* Programs grow while they build, and halve when one does not, as that wastes all its kernels. */
#include "fuzz/first_runs.h"

#include "base/log.h"
#include "fuzz/vetting.h"
#include "reduce/batch.h"

/* A mutant is so small that a build's fixed cost is most of its run. */
#define SHARING_MIN_MS (SHARED_BUILD_MIN_MS / 3)

struct member {
    struct candidate candidate; /* first, so that a program's cases lead to their members */
    struct execution *run;
};

struct program {
    struct pool *pool;
    struct fuzz_target *target;
    struct candidate *const *cases;
    size_t count;
};

static struct execution **run_of(const struct program *p, int i)
{
    return &((struct member *)p->cases[i])->run;
}

static void adapt(struct fuzz_target *t, const struct execution *e)
{
    if (e->phase == PHASE_BUILD) {
        t->extra = t->extra / 2;
        return;
    }
    if (!t->fixed_ms || e->build_ms < t->fixed_ms)
        t->fixed_ms = MAX(e->build_ms, 1);
    t->extra = t->fixed_ms < SHARING_MIN_MS ? 0 : MIN(t->extra + 1, ROUND_MAX - 1);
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
    const struct job job = { .c = joined, .deadline_ms = FIRST_RUN_MS };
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
        *run_of(p, done) = split_off(e, launches, e->build_ms / (uint32_t)p->count);
    }
    if (done < (int)p->count && (e->phase == PHASE_RUN || p->count == 1))
        *run_of(p, done++) = MOVE(e);
    return done;
}

/* Runs cases that may all share a program. */
static int run_all(const struct program *all, struct error *error)
{
    /* The cases before this one include one that breaks the build. */
    size_t suspects_end = 0;
    for (size_t at = 0; at < all->count;) {
        const size_t most = at < suspects_end ? (suspects_end - at + 1) / 2 : all->count - at;
        const struct program p = { all->pool, all->target, all->cases + at,
                                   MIN(most, all->target->extra + 1) };
        const int done = run_program(&p, error);
        if (done < 0)
            return done;
        if (done == 0)
            suspects_end = at + p.count;
        else if (p.count == 1 && (*run_of(&p, 0))->outcome != OUTCOME_PASS)
            suspects_end = 0;
        at += (size_t)done;
    }
    return 0;
}

/* The program is built as its first case asks. */
static bool can_share(const struct driver *d, const struct candidate *a, const struct candidate *b)
{
    AUTO_FREE char *refusal = driver_refusal(d, a->c) ?: driver_refusal(d, b->c);
    return !refusal && batch_accepts(a, b) && !a->c->expect_build_fail &&
           !b->c->expect_build_fail && driver_language(d, a->c) == driver_language(d, b->c);
}

/* Brings those that can share a program with the first to the front, and returns how many. */
static size_t gather(const struct driver *d, struct candidate **cases, size_t count)
{
    size_t alike = 1;
    for (size_t i = 1; i < count; i++) {
        struct candidate *k = cases[i];
        if (!can_share(d, cases[0], k))
            continue;
        cases[i] = cases[alike];
        cases[alike++] = k;
    }
    return alike;
}

int first_runs_make(struct round *round, size_t target, struct error *error)
{
    struct member members[ROUND_MAX] = { 0 };
    struct candidate *cases[ROUND_MAX] = { 0 };
    struct fuzz_target *t = &round->fuzzer->targets[target];
    size_t count = 0;
    for (size_t i = 0; i < round->count; i++) {
        const struct draw *d = &round->draws[i];
        members[i].run = d->on[target].first_run;
        if (!d->on[target].wanted || members[i].run || !d->check ||
            !vetting_lets_run(d->check, t->driver))
            continue;
        struct candidate *k = cases[count++] = &members[i].candidate;
        *k = (struct candidate){ .c = d->drawn.c, .check = d->check };
        /* The checker's tree may be of other text. With none, the case runs alone. */
        const struct dialect dialect = dialect_of_case(k->c);
        if (!candidate_tree(k) && (!t->fixed_ms || t->fixed_ms >= SHARING_MIN_MS))
            parser_parse(round->helpers->parser, k->c->source, &dialect, &k->own_tree, NULL);
    }
    int r = 0;
    for (size_t at = 0, alike; r >= 0 && at < count; at += alike) {
        alike = gather(t->driver, cases + at, count - at);
        r = run_all(&(struct program){ round->helpers->pool, t, cases + at, alike }, error);
    }
    for (size_t i = 0; i < round->count; i++) {
        round->draws[i].on[target].first_run = members[i].run;
        tree_free(members[i].candidate.own_tree);
    }
    return r;
}
