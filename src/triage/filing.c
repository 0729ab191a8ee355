#include "triage/filing.h"

#include "report/machine.h"
#include "store/builds.h"
#include "store/cases.h"
#include "store/decisions.h"
#include "store/outcomes.h"
#include "store/pending.h"

int filer_open(const char *state_dir, const struct tracker_config *trackers, size_t n_trackers,
               struct filer *ret, struct error *error)
{
    int r = store_open(state_dir, STORE_CREATE, &ret->store, error);
    if (r == 0)
        r = store_lock(ret->store, error);
    if (r == 0)
        return delivery_open(ret->store, trackers, n_trackers, &ret->delivery, error);
    return r == -EBUSY && ret->store ? 0 : r;
}

void filer_clear(struct filer *f)
{
    delivery_free(f->delivery);
    store_free(f->store);
}

static int record(struct store *store, const struct result *result, struct observation *seen,
                  struct filing *ret, struct error *error)
{
    struct build_record build;
    struct case_record stored;
    json_auto_t *machine = machine_json(result->driver->library);
    int r = build_register(store, result->driver, &build, error);
    if (r >= 0 && build.needs_machine)
        r = build_set_machine(store, build.id, machine, error);
    if (r >= 0)
        r = cases_put(store, seen->c, ORIGIN_ADDED, 0, &stored, error);
    if (r < 0)
        return r;
    *seen = (struct observation){ seen->c, stored.id, build.id, result, 0 };
    return outcomes_record(store, seen, ret, error);
}

int filer_add(struct filer *f, struct helpers *helpers, const struct find *find, int64_t *ret_bug,
              struct error *error)
{
    AUTO_STRINGS name = { 0 };
    strings_add(&name, find->driver->name);
    const json_t *evidence = find->reduction->evidence;
    const struct judge_options options = {
        .provenance = CASE_DERIVED,
        .under_test = &name,
        .min_runs = judge_runs_to_clear((uint32_t)json_get_integer(evidence, "runs"),
                                        (uint32_t)json_get_integer(evidence, "failures")),
    };
    struct observation seen = { .c = find->reduction->reduced };
    struct filing filing;
    AUTO_JUDGEMENT *j = NULL;
    int r = judge_case(helpers, seen.c, &options, &j, error);
    if (r < 0)
        return r;
    if (j->results[0].verdict != VERDICT_DRIVER_BUG)
        return FAIL(error, EDOM, "the reduced case did not fail again: %s", j->results[0].detail);
    r = record(f->store, &j->results[0], &seen, &filing, error);
    if (r < 0)
        return r;

    AUTO_PENDING *p = NULL;
    *ret_bug = filing.bug;
    r = pending_load(f->store, filing.bug, &p, error);
    /* An older bug that it turns out to be may have a private case of its own. */
    if (r > 0 && p->original == seen.case_id) {
        r = decide_approve(f->store, filing.bug, error);
        if (r >= 0)
            r = pending_finish(f->store, p, seen.build_id, find->reduction, ret_bug, error);
    }
    return r >= 0 && f->delivery ? delivery_try_all(f->delivery, error) : MIN(r, 0);
}
