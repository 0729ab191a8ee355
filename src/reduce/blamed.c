#include "reduce/blamed.h"

#include "base/clock.h"
#include "base/stop.h"
#include "blame/blame.h"
#include "culprit/identity.h"

void reduction_blame(struct helpers *helpers, const struct kernel_case *original,
                     const struct reduce_options *options, struct reduction *r)
{
    if (!r->evidence || stop_requested())
        return;
    const uint64_t start = clock_ms();
    const struct rate own = { (uint32_t)json_get_integer(r->evidence, "runs"),
                              (uint32_t)json_get_integer(r->evidence, "failures") };
    const struct blame_options asked = {
        .driver = options->driver,
        .provenance = CASE_DERIVED,
        .rate = own.failures < own.runs ? own : (struct rate){ options->runs, options->failures },
        .jobs = options->jobs,
        .original = original,
        .not_hidden_by = json_object_get(r->summary, "not_hidden_by"),
        .deadline_ms =
            start + (uint64_t)(1000 * json_number_value(json_object_get(r->summary, "seconds"))),
    };
    AUTO_BLAME blame = { 0 };
    struct error why;
    const int status = blame_case(helpers, r->reduced, &asked, &blame, &why);
    if (status == -ECANCELED)
        return;
    if (status < 0)
        blame_nothing(why.message, &blame);
    json_object_update_new(r->summary, json_pack("{sO sO? sf}", "culprit", blame.culprit,
                                                 "versions", blame.versions, "blame_seconds",
                                                 (double)(clock_ms() - start) / 1000));
    AUTO_FREE char *title = r->title;
    r->title = culprit_title(title, NULL, blame.culprit);
    identity_blamed_keys(options->driver->stack, r->summary, blame.culprit, blame.versions,
                         &r->keys);
}
