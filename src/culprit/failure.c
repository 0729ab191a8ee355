#include "culprit/failure.h"

#include "culprit/signature.h"

struct failure failure_of(const struct execution *e, const struct execution *again)
{
    const bool ended = e->outcome == OUTCOME_PASS;
    struct failure f = { .outcome = ended ? OUTCOME_WRONG : e->outcome,
                         .phase = ended ? PHASE_RUN : e->phase,
                         .signature = signature_of(e, again),
                         .library = signature_library(e) };
    if (!ended)
        f.code = e->outcome == OUTCOME_API_ERROR ? e->api_error : e->signal;
    for (size_t i = 0; i < e->n_launches; i++)
        f.guard |= e->launches[i].guard_hit;
    return f;
}

void failure_clear(struct failure *f)
{
    free(f->signature);
    free(f->library);
    *f = (struct failure){ 0 };
}

enum likeness failure_likeness(const struct failure *a, const struct failure *b)
{
    if (a->outcome != b->outcome || a->phase != b->phase)
        return LIKENESS_NONE;
    /* One sample of a hang says little more than whether it is in the kernel or the compiler. */
    const bool same_place = a->outcome == OUTCOME_HANG ? !a->signature == !b->signature
                                                       : str_eq(a->signature, b->signature);
    return same_place && (a->signature || a->code == b->code) ? LIKENESS_SAME : LIKENESS_KIND;
}

/* Wrong code may as well crash as give a wrong value, and corrupt memory crashes anywhere. */
bool failures_are_akin(const struct failure *a, const struct failure *b)
{
    return (!a->signature && !b->signature && b->outcome != OUTCOME_API_ERROR) ||
           (a->library && str_eq(a->library, b->library));
}
