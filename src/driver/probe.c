#include "driver/probe.h"

#include "base/confine.h"
#include "driver/trivial.h"

/* So many, that a driver which fails at random is not taken for one that confinement breaks. */
#define CONFINEMENT_ROUNDS 5

/* -EIO if the driver ran it and failed. */
static int run_probe(struct workers *workers, bool fresh, bool unconfined, struct error *error)
{
    const struct job job = { .c = &trivial_case, .fresh = fresh };
    AUTO_EXECUTION *e = NULL;
    const int r = workers_run(workers, &job, unconfined, &e, error);
    if (r < 0)
        return r;
    if (e->outcome != OUTCOME_PASS)
        return FAIL(error, EIO, "%s: %s", outcome_name(e->outcome), e->detail);
    const int32_t answer = TRIVIAL_ANSWER;
    if (memcmp(e->launches[0].outputs[0].bytes, &answer, sizeof answer) != 0)
        return FAIL(error, EIO, "wrong result");
    return 0;
}

/* A worker that is there already spares a start, but its context may have died with the other. */
int probe_survival(struct workers *workers, struct error *error)
{
    return run_probe(workers, false, false, NULL) == 0 ? 0 : probe_health(workers, error);
}

int probe_health(struct workers *workers, struct error *error)
{
    struct error why;
    const int r = run_probe(workers, true, false, &why);
    if (r == -ECANCELED)
        return FAIL(error, ECANCELED, "stopped");
    if (r < 0)
        error_set(&why, "%s is suspended, as it fails on a trivial kernel: %s",
                  workers->driver->name, why.message);
    workers_suspend(workers, r < 0 ? why.message : NULL);
    return r < 0 ? FAIL(error, ENODEV, "%s", why.message) : 0;
}

/* Returns 1 if the trivial kernel fails whenever it is confined, and only then. */
static int confinement_breaks(struct workers *workers, struct error *why)
{
    for (int round = 0; round < CONFINEMENT_ROUNDS; round++) {
        int r = run_probe(workers, false, false, why);
        if (r != -EIO)
            return r;
        r = run_probe(workers, true, true, NULL);
        if (r < 0)
            return r == -ECANCELED ? r : 0;
    }
    return 1;
}

int probe_confinement(struct workers *workers, const struct execution *e, struct error *error)
{
    if (e->outcome == OUTCOME_PASS && e->n_launches > 0)
        workers->vouched = true;
    /* What is denied fails at once, so a hang has another cause. */
    if (workers->vouched || !outcome_is_failure(e->outcome) || e->outcome == OUTCOME_HANG ||
        !confine_wanted())
        return 0;

    struct error why;
    const int r = confinement_breaks(workers, &why);
    workers->vouched = r == 0;
    if (r <= 0)
        return r < 0 ? FAIL(error, -r, "%s", why.message) : 0;
    error_set(&why, "%s fails on a trivial kernel (%s), but " CONFINE_ADVICE, workers->driver->name,
              why.message);
    workers_suspend(workers, why.message);
    return FAIL(error, ENODEV, "%s", why.message);
}
