#include "fuzz/shares.h"

#include <math.h>

#define HALF_LIFE_MS 600000.0
/* Each starts as if it had found so many in this time, and so keeps some share for ever. */
#define PRIOR_CAUSES 0.5
#define PRIOR_MS 60000.0

size_t shares_choose(const struct share *shares, size_t count)
{
    size_t best = count;
    for (size_t i = 0; i < count; i++)
        if (shares[i].weight > 0 && !shares[i].is_dry &&
            (best == count || shares[i].turn < shares[best].turn))
            best = i;
    return best;
}

void shares_charge(struct share *shares, size_t count, size_t which, uint64_t ms, uint64_t causes)
{
    const double fading = exp2(-(double)ms / HALF_LIFE_MS);
    for (size_t i = 0; i < count; i++) {
        shares[i].causes *= fading;
        shares[i].ms *= fading;
    }
    struct share *s = &shares[which];
    s->causes += (double)causes;
    s->ms += (double)ms;
    /* Reducing a new cause is no time lost. */
    if (causes == 0 && s->weight > 0)
        s->turn += (double)ms * (s->ms + PRIOR_MS) / (s->causes + s->weight * PRIOR_CAUSES);
}

void shares_refill(struct share *shares, size_t count)
{
    const size_t next = shares_choose(shares, count);
    for (size_t i = 0; i < count; i++) {
        if (shares[i].is_dry && next < count)
            shares[i].turn = fmax(shares[i].turn, shares[next].turn);
        shares[i].is_dry = false;
    }
}
