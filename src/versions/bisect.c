/*
 * What each commit did is kept in a journal in the git folder until there is an answer. A resumed
 * run starts git bisect afresh, and is asked for the same commits, which need no second build.
 */
#include "versions/bisect.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/confine.h"
#include "base/file.h"
#include "base/log.h"
#include "base/process.h"
#include "base/stop.h"
#include "versions/checkout.h"

/* However we end, the pipe $2 closes, and then no part of the build $1 goes on. */
#define BUILD_SCRIPT "{ cat \"$2\"; kill 0; } >/dev/null 2>&1 & exec sh -c \"$1\""

struct bisection {
    const struct bisect_plan *plan;
    struct helpers *helpers;
    struct checkout *checkout;
    struct sighting sighting;
    char *good, *bad;
    bool seeks_fix, has_built;
    char *journal_path;
    json_t *journal; /* a step for each commit */
    json_t *steps;   /* of this run, in order */
    json_t *symptom; /* at the bad end */
};

static void bisection_clear(struct bisection *b)
{
    free(b->good);
    free(b->bad);
    free(b->journal_path);
    json_decref(b->journal);
    json_decref(b->steps);
    json_decref(b->symptom);
}

static void open_journal(struct bisection *b)
{
    const struct bisect_plan *plan = b->plan;
    const struct digest of_case = case_digest(plan->sighting.c);
    json_auto_t *subject =
        json_pack("[s s o o O O o]", of_case.hex, b->bad, json_text(plan->build),
                  json_text(plan->icd), plan->sighting.symptom, plan->sighting.build,
                  plan->section ? json_texts(&plan->section->env) : json_null());
    AUTO_BUF text = { 0 };
    json_write(&text, subject, JSON_SORT_KEYS);
    const struct digest key = digest_of(buf_text(&text), text.length);
    b->journal_path = xasprintf("%s/clbugd-bisect-%.12s.json", b->checkout->git_dir, key.hex);
    json_auto_t *kept = json_load_file(b->journal_path, 0, NULL);
    b->journal = json_is_object(kept) ? json_incref(kept) : json_object();
    if (json_object_size(b->journal))
        log_info("resuming, with %zu commits tried", json_object_size(b->journal));
}

static int keep(const struct bisection *b, const char *commit, json_t *step, struct error *error)
{
    json_object_set(b->journal, commit, step);
    AUTO_BUF text = { 0 };
    json_write(&text, b->journal, 0);
    return file_write(b->journal_path, buf_text(&text), text.length, error);
}

/* Returns the command's exit status. */
static int build(struct bisection *b, struct error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return FAIL(error, errno, "cannot make a pipe: %s", strerror(errno));
    AUTO_FREE char *lifeline = xasprintf("/dev/fd/%d", ends[0]);
    const char *const argv[] = { "sh", "-c", BUILD_SCRIPT, "sh", b->plan->build, lifeline, NULL };
    b->has_built = true;
    const int r =
        fcntl(ends[0], F_SETFD, 0) < 0
            ? FAIL(error, errno, "cannot pass on a pipe: %s", strerror(errno))
            : process_run(&(const struct process){ .argv = argv, .dir = b->plan->repo }, error);
    fd_close(&ends[0]);
    fd_close(&ends[1]);
    return r;
}

static char *find_icd(const struct bisect_plan *plan)
{
    if (plan->icd[0] == '/')
        return xstrdup(plan->icd);
    AUTO_FREE char *in_repo = path_join(plan->repo, plan->icd);
    return access(in_repo, F_OK) < 0 && access(plan->icd, F_OK) == 0 ? path_join(".", plan->icd)
                                                                     : MOVE(in_repo);
}

/* A driver that has not been installed finds its parts all over the checkout. */
static int try_build(const struct bisection *b, const char *commit, struct trial *ret,
                     struct error *error)
{
    const struct driver_config *own = b->plan->section;
    AUTO_FREE char *name = xasprintf("%.12s", commit);
    AUTO_FREE char *icd = find_icd(b->plan);
    AUTO_STRINGS env = { 0 };
    strings_add_all(&env, own ? &own->env : NULL);
    strings_take(&env, xasprintf(CONFINE_READABLE_VARIABLE "=%s:%s", b->checkout->top,
                                 getenv(CONFINE_READABLE_VARIABLE) ?: ""));
    const struct driver_config section = { .name = name, .icd = icd, .env = env };
    return trial_run(b->helpers, &b->sighting, &section, ret, error);
}

static int try_commit(struct bisection *b, const char *commit, struct trial *t, struct error *error)
{
    t->result = TRIAL_UNSETTLED;
    int r = checkout_switch(b->checkout, commit, error);
    if (r == -EEXIST) {
        t->detail = xstrdup(error->message);
        return 0;
    }
    if (r >= 0)
        r = build(b, error);
    if (r > 0)
        t->detail = xasprintf("the build command exited with %d", r);
    return r == 0 ? try_build(b, commit, t, error) : MIN(r, 0);
}

/* The list of steps keeps the reference. */
static int take_step(struct bisection *b, const char *commit, json_t **ret, struct error *error)
{
    json_t *step = json_incref(json_object_get(b->journal, commit));
    if (!step) {
        AUTO_FREE char *subject = checkout_subject(b->checkout, commit);
        log_info("trying %.12s %s", commit, subject);
        AUTO_TRIAL t = { 0 };
        const int r = stop_requested() ? 0 : try_commit(b, commit, &t, error);
        if (r < 0 || stop_requested())
            return r < 0 ? r : FAIL(error, ECANCELED, "stopped");
        step = json_pack("{ss so ss so sO?}", "commit", commit, "subject", json_text(subject),
                         "result", trial_result_name(t.result), "detail", json_text(t.detail),
                         "symptom", t.symptom);
        log_info("%.12s %s%s%s", commit,
                 t.result == TRIAL_UNSETTLED ? "is skipped" : trial_result_name(t.result),
                 t.detail ? ": " : "", t.detail ?: "");
    }
    json_array_append_new(b->steps, step);
    *ret = step;
    return 0;
}

static bool has_result(const json_t *step, enum trial_result result)
{
    return str_eq(json_get_text(step, "result"), trial_result_name(result));
}

static const char *detail_of(const json_t *step)
{
    return json_get_text(step, "detail") ?: "it passes";
}

/* A build from source may well assert where the packaged one goes wrong in silence. */
static int check_bad_end(struct bisection *b, struct error *error)
{
    json_t *step;
    const int r = take_step(b, b->bad, &step, error);
    if (r < 0)
        return r;
    if (!json_is_object(json_object_get(step, "symptom")))
        return FAIL(error, EDOM, "--bad %s does not show the bug: %s", b->plan->bad,
                    detail_of(step));
    if (!has_result(step, TRIAL_FAILS))
        log_warning("--bad %s fails otherwise than the bug did, so this is what is sought: %s",
                    b->plan->bad, detail_of(step));
    json_object_set_new(step, "result", json_string(trial_result_name(TRIAL_FAILS)));
    b->sighting.symptom = b->symptom = json_incref(json_object_get(step, "symptom"));
    return keep(b, b->bad, step, error);
}

static int check_good_end(struct bisection *b, struct error *error)
{
    json_t *step;
    const int r = take_step(b, b->good, &step, error);
    if (r < 0)
        return r;
    if (has_result(step, TRIAL_FAILS))
        return FAIL(
            error, EDOM,
            "--good %s has the bug too; give another, and see that --build makes --icd anew",
            b->plan->good);
    if (!has_result(step, TRIAL_PASSES))
        return FAIL(error, EDOM, "--good %s cannot be tried: %s", b->plan->good, detail_of(step));
    return keep(b, b->good, step, error);
}

static int mark(const struct bisection *b, const char *commit, char **ret_next, struct error *error)
{
    const json_t *step = json_object_get(b->journal, commit);
    const enum mark m = has_result(step, TRIAL_UNSETTLED)               ? MARK_SKIP
                        : has_result(step, TRIAL_FAILS) == b->seeks_fix ? MARK_OLD
                                                                        : MARK_NEW;
    return checkout_mark(b->checkout, commit, m, ret_next, error);
}

static int narrow(struct bisection *b, struct error *error)
{
    AUTO_FREE char *next = NULL;
    int r = check_bad_end(b, error);
    if (r >= 0)
        r = check_good_end(b, error);
    if (r >= 0)
        r = mark(b, b->bad, &next, error);
    if (r >= 0)
        r = mark(b, b->good, &next, error);
    while (r >= 0 && next) {
        AUTO_FREE char *commit = MOVE(next);
        json_t *step;
        r = take_step(b, commit, &step, error);
        if (r >= 0)
            r = keep(b, commit, step, error);
        if (r >= 0)
            r = mark(b, commit, &next, error);
    }
    return r;
}

/* Of the commits that passed, the newest that the bad one descends from. */
static const char *last_good(const struct bisection *b, const char *bad)
{
    const char *best = NULL;
    for (size_t i = 0; i < json_array_size(b->steps); i++) {
        const json_t *step = json_array_get(b->steps, i);
        const char *commit = json_get_text(step, "commit");
        if (has_result(step, TRIAL_PASSES) && checkout_is_ancestor(b->checkout, commit, bad) &&
            (!best || checkout_is_ancestor(b->checkout, best, commit)))
            best = commit;
    }
    return best;
}

static json_t *answer_json(const struct bisection *b, const struct strings *candidates)
{
    json_t *list = json_array();
    for (size_t i = 0; i < candidates->count; i++) {
        AUTO_FREE char *subject = checkout_subject(b->checkout, candidates->items[i]);
        json_array_append_new(list, json_pack("{ss so}", "commit", candidates->items[i], "subject",
                                              json_text(subject)));
    }
    for (size_t i = 0; i < json_array_size(b->steps); i++)
        json_object_del(json_array_get(b->steps, i), "symptom");
    const char *found = candidates->count == 1 ? candidates->items[0] : NULL;
    return json_pack("{ss ss? ss? ss? so sO}", "seeks", b->seeks_fix ? "first_fixed" : "first_bad",
                     "first_bad", b->seeks_fix ? NULL : found, "last_good",
                     b->seeks_fix ? NULL : last_good(b, candidates->items[0]), "first_fixed",
                     b->seeks_fix ? found : NULL, "candidates", list, "steps", b->steps);
}

static int prepare(struct bisection *b, struct error *error)
{
    const struct bisect_plan *plan = b->plan;
    int r = checkout_open(plan->repo, b->checkout, error);
    if (r >= 0)
        r = checkout_resolve(b->checkout, plan->good, &b->good, error);
    if (r >= 0)
        r = checkout_resolve(b->checkout, plan->bad, &b->bad, error);
    if (r < 0)
        return r;
    if (str_eq(b->good, b->bad))
        return FAIL(error, EINVAL, "--good and --bad are the same commit");
    b->seeks_fix = checkout_is_ancestor(b->checkout, b->bad, b->good);
    open_journal(b);
    return checkout_borrow(b->checkout, error);
}

int bisect_run(struct helpers *helpers, const struct bisect_plan *plan, json_t **ret,
               struct error *error)
{
    AUTO_CHECKOUT(checkout);
    AUTO(bisection_clear)
    struct bisection b = { .plan = plan,
                           .helpers = helpers,
                           .checkout = &checkout,
                           .sighting = plan->sighting,
                           .steps = json_array() };
    AUTO_STRINGS candidates = { 0 };
    int r = prepare(&b, error);
    if (r >= 0)
        r = narrow(&b, error);
    if (r >= 0)
        r = checkout_candidates(&checkout, &candidates, error);
    if (r >= 0)
        r = checkout_give_back(&checkout, error);
    if (b.has_built)
        log_info(
            "what the build command made is of the last commit tried; run it again before use");
    /* After a mistake in the ends, what was learnt may have come from a faulty build. */
    if (b.journal_path && (r >= 0 || r == -EDOM))
        unlink(b.journal_path);
    if (r == -ECANCELED)
        log_info("the same command resumes it");
    if (r < 0)
        return r;
    *ret = answer_json(&b, &candidates);
    return 0;
}
