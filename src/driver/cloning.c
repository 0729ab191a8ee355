#include "driver/cloning.h"

#include "driver/exchange.h"
#include "driver/trivial.h"
#include "driver/wire.h"

#define RENEWAL_MS 2000
/* Of what the last clone had still to say. */
#define LEFT_OVER_FRAMES 64
#define LEFT_OVER_BYTES (2 * WIRE_MAX_PRINTED)

int cloning_await(struct worker *w)
{
    for (int left = LEFT_OVER_FRAMES; w->awaits_clone && left > 0; left--) {
        AUTO_FRAME f = { 0 };
        const int r = child_receive(w->child, LEFT_OVER_BYTES, RENEWAL_MS, &f);
        if (r < 0)
            return r;
        w->awaits_clone = f.type != WIRE_CLONED;
        if (!w->awaits_clone && !child_set_deputy(w->child, (pid_t)frame_get_u32(&f)))
            return -ENOTSUP;
    }
    return w->awaits_clone ? -EBADMSG : 0;
}

int cloning_begin(struct worker *w, const struct driver *d)
{
    AUTO_EXECUTION *e = NULL;
    int r = exchange_run(w, d, &(struct job){ .c = &trivial_case, .lean = true }, &e, NULL);
    if (r == 0)
        r = e->outcome == OUTCOME_PASS ? child_send(w->child, WIRE_CLONE, NULL, 0, RENEWAL_MS)
                                       : -ENOTSUP;
    w->awaits_clone = true;
    if (r == 0)
        r = cloning_await(w);
    w->has_clone = r == 0;
    return r == 0 || r == -ECANCELED ? r : -ENOTSUP;
}

bool cloning_renew(struct worker *w)
{
    w->awaits_clone = true;
    w->jobs = 0;
    return w->has_clone && child_signal(w->child, WIRE_RENEW_SIGNAL);
}
