#include "judge/retrial.h"

#include "driver/exchange.h"
#include "judge/runs.h"
#include "judge/targets.h"
#include "judge/vote.h"

struct retrial {
    struct strings name;
    struct first_run spared;
    struct judge_options options;
    struct runs *h;
    struct witness *w;
};

void retrial_free(struct retrial *r)
{
    if (!r)
        return;
    runs_free(r->h);
    execution_free(r->spared.execution);
    strings_free(&r->name);
    free(r);
}

int retrial_open(struct helpers *helpers, const struct kernel_case *c, const struct driver *d,
                 enum provenance provenance, struct retrial **ret, struct error *error)
{
    AUTO_RETRIAL *r = xcalloc(1, sizeof *r);
    strings_add(&r->name, d->name);
    r->spared = (struct first_run){ d, exchange_skipped(xstrdup("not run yet")) };
    r->options = (struct judge_options){ .provenance = provenance,
                                         .under_test = &r->name,
                                         .first_runs = &r->spared,
                                         .n_first_runs = 1 };
    const int status = runs_open(helpers, c, &r->options, &r->h, error);
    if (status < 0)
        return status;
    for (r->w = r->h->witnesses; !r->w->under_test;)
        r->w++;
    const char *danger = runs_keep_off_hardware(r->h, r->w);
    if (danger)
        return FAIL(error, EDOM, "%s", danger);
    *ret = MOVE(r);
    return 0;
}

const struct kernel_case *retrial_case(const struct retrial *r)
{
    return r->h->c;
}

const struct check *retrial_check(const struct retrial *r)
{
    return r->w->check;
}

void retrial_adopt(struct retrial *r, struct execution *e)
{
    execution_free(r->w->execution);
    r->w->execution = e;
    targets_fit(r->h, r->w);
}

enum outcome retrial_outcome(const struct retrial *r, const struct execution *e)
{
    struct mismatch m;
    return vote_on(r->h, r->w, e, &m);
}
