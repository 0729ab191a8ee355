#include "judge/judge.h"

#include "base/parallel.h"
#include "check/bounds.h"
#include "check/narrow.h"
#include "check/prepare.h"
#include "culprit/signature.h"
#include "judge/customs.h"
#include "judge/evidence.h"
#include "judge/excuse.h"
#include "judge/repeat.h"
#include "judge/runs.h"
#include "judge/smaller.h"

struct deliberation {
    struct runs *h;
    struct judgement *judgement;
};

void judgement_free(struct judgement *j)
{
    if (!j)
        return;
    for (size_t i = 0; i < j->n_results; i++)
        result_clear(&j->results[i]);
    free(j->results);
    free(j);
}

const struct result *judgement_result(const struct judgement *j, const struct driver *d)
{
    for (size_t i = 0; j && i < j->n_results; i++)
        if (j->results[i].driver == d)
            return &j->results[i];
    return NULL;
}

/* Takes `reason`, and adds it to the detail. */
static void conclude(struct result *r, enum verdict verdict, char *reason)
{
    r->verdict = verdict;
    if (r->detail && reason) {
        char *both = xasprintf("%s; %s", r->detail, reason);
        free(reason);
        reason = both;
    }
    if (reason) {
        free(r->detail);
        r->detail = reason;
    }
}

static void conclude_invalid(const struct runs *h, const struct witness *w, struct result *r)
{
    const struct problem *p = w->check->bad_expectation ? w->check->bad_expectation
                                                        : check_find(w->check, SEVERITY_UNDEFINED);
    const char *file;
    r->line = p->line ? case_locate(h->c, p->line, &file) : 0;
    free(MOVE(r->detail));
    conclude(r, VERDICT_INVALID_KERNEL, problem_describe(p, h->c));
}

/* A failure of the build, or of the compiler at any time, needs only source that clang accepts. */
static bool only_the_source_matters(const struct witness *w, const struct result *r)
{
    for (size_t i = 0; i < w->check->n_problems; i++)
        if (str_has_word("compile-error recursion", w->check->problems[i].kind))
            return false;
    return (r->phase == PHASE_BUILD || signature_is_compilers(w->execution)) &&
           (w->check->compiles || r->outcome == OUTCOME_WRONG);
}

static char *why_unchecked(const struct runs *h, const struct witness *w)
{
    char *doubts =
        w->check->compiles ? NULL : check_describe_excuses(w->check, h->c, EXCUSES_BUILD);
    return doubts ? doubts
                  : xasprintf("could not check the kernel: %s",
                              w->check->why ? w->check->why : "clang refuses it");
}

static bool settles(struct runs *h, const struct witness *w, const struct kernel_case *smaller,
                    struct result *r)
{
    AUTO_STRINGS name = { 0 };
    strings_add(&name, w->driver->name);
    struct judge_options options = *h->options;
    options.under_test = &name;
    options.provenance = CASE_DERIVED;
    options.check = NULL;
    options.n_first_runs = 0;
    options.keeps_launches = true;
    AUTO_JUDGEMENT *j = NULL;
    if (judge_case(h->helpers, smaller, &options, &j, NULL) < 0)
        return false;
    struct result *found = &j->results[0];
    if (found->verdict != VERDICT_DRIVER_BUG ||
        found->outcome != (r->outcome == OUTCOME_PASS ? OUTCOME_WRONG : r->outcome))
        return false;
    /* The counts and places that the user reads are those of the launch that they gave. */
    char *detail =
        xasprintf("%s; checked on a smaller launch", r->detail ? r->detail : found->detail);
    free(found->detail);
    result_clear(r);
    *r = *found;
    *found = (struct result){ 0 };
    r->detail = detail;
    r->settled = r->settled ? r->settled : case_copy(smaller);
    return true;
}

/* If a smaller launch is the driver's fault, its result takes the place of *r, even of a pass. */
static bool smaller_settles(struct runs *h, const struct witness *w, struct result *r)
{
    struct kernel_case *smaller[SMALLER_MAX];
    smaller_list(h, w, r->outcome != OUTCOME_PASS, smaller);
    bool settled = false;
    for (size_t i = 0; i < SMALLER_MAX; i++) {
        settled = settled || (smaller[i] && settles(h, w, smaller[i], r));
        case_free(smaller[i]);
    }
    return settled;
}

static void blame(struct runs *h, struct witness *w, const struct mismatch *m, struct result *r)
{
    char *doubt = excuse_doubt(h, w, m);
    if (!doubt) {
        doubt = excuse_votes(h, m);
        r->lacks_second_opinion = doubt && m->is_forbidden;
    }
    if (!doubt && m->place && !h->options->provisional)
        doubt = customs_doubt(h, w, m->launch);
    if (!doubt) {
        doubt = repeat_failure(h, w);
        r->did_not_repeat = doubt != NULL;
    }
    r->runs = w->rate.runs;
    r->failures = w->rate.failures;
    if (doubt)
        conclude(r, VERDICT_INCONCLUSIVE, doubt);
    else if (r->runs != r->failures)
        conclude(r, VERDICT_DRIVER_BUG,
                 xasprintf("intermittent: %u of %u runs (%u%%)", r->failures, r->runs,
                           (100 * r->failures + r->runs / 2) / r->runs));
    else
        conclude(r, VERDICT_DRIVER_BUG, NULL);
}

/* The checker comes first, since a reducer runs it anyway. */
static void list_references(const struct runs *h, const struct witness *accused,
                            const struct mismatch *m, struct strings *names)
{
    if (m->is_bounded ? m->is_forbidden
                      : accused->check->answer == CHECK_VALID && m->kind != MISMATCH_ACCEPTED)
        strings_add(names, CHECKER_NAME);
    AUTO_STRINGS stacks = { 0 };
    for (;;) {
        const struct witness *best = NULL;
        FOR_WITNESSES (w, h)
            if (w->execution && !strings_has(&stacks, w->driver->stack) &&
                (!best || w->execution->total_ms < best->execution->total_ms) &&
                witness_opposes(h, w, m))
                best = w;
        if (!best)
            return;
        strings_add(&stacks, best->driver->stack);
        strings_add(names, best->driver->name);
    }
}

static void describe(struct runs *h, struct witness *w, const struct mismatch *m, struct result *r)
{
    list_references(h, w, m, &r->references);
    AUTO_FREE char *summary = signature_summary(w->execution);
    const char *what = m->kind == MISMATCH_PRINTF     ? "wrong printf output"
                       : m->kind == MISMATCH_GUARD    ? "writes outside a buffer"
                       : m->kind == MISMATCH_ACCEPTED ? "builds what it must refuse"
                                                      : summary;
    r->summary = xstrdup(what);
    r->failure = failure_of(w->execution, w->again);
    r->failure.phase = r->phase;
    r->title = r->failure.signature ? xasprintf("%s: %s", w->driver->name, what)
                                    : xasprintf("%s: %s (%s)", w->driver->name, what, h->c->name);
    r->evidence = evidence_json(h, w, m, r);
    r->settled = votes_settle(h, w);
    if (h->c->captured && m->is_forbidden && m->place->arg)
        r->writer = narrow_find_writer(w->check, m->place, m->first) + 1;
    if (h->options->provisional)
        r->execution = MOVE(w->execution);
}

static void judge_failure(struct runs *h, struct witness *w, const struct mismatch *m,
                          struct result *r)
{
    const bool invalid = w->check->answer == CHECK_INVALID;
    r->phase = r->outcome != OUTCOME_WRONG    ? w->execution->phase
               : m->kind == MISMATCH_ACCEPTED ? PHASE_BUILD
                                              : PHASE_RUN;
    char *limit = r->outcome == OUTCOME_WRONG ? NULL : excuse_limit(h, w);
    if (limit) {
        r->outcome = OUTCOME_SKIP;
        r->phase = PHASE_NONE;
        r->failures = 0;
        conclude(r, VERDICT_OK, limit);
        if (invalid)
            conclude_invalid(h, w, r);
        return;
    }

    r->detail = evidence_detail(h, w->execution, m);
    const bool verified = h->options->provenance == CASE_VERIFIED && !invalid;
    if (verified || w->check->answer == CHECK_VALID || only_the_source_matters(w, r))
        blame(h, w, m, r);
    else if (invalid)
        conclude_invalid(h, w, r);
    else if (smaller_is_wanted(h, w) && smaller_settles(h, w, r))
        return;
    else
        conclude(r, VERDICT_INCONCLUSIVE, why_unchecked(h, w));
    describe(h, w, m, r);
}

static const char *skip_reason(const struct execution *e)
{
    return e->outcome == OUTCOME_SKIP || e->n_launches == 0 ? e->detail : e->launches[0].skipped;
}

/* What the case compares and OpenCL leaves free has not been judged, if it is not the checker's. */
static void judge_checked_pass(const struct runs *h, const struct witness *w, struct result *r)
{
    struct tally all = { 0 };
    for (const struct place *p = h->places; p && p < h->places + h->n_places; p++) {
        const uint8_t *got = place_actual(p, w->execution);
        const bool is_compared = place_kind(p) == OUTPUT_COMPARED;
        const struct tally t =
            got && bounds_exist(w->check, p) ? bounds_tally(w->check, p, got) : (struct tally){ 0 };
        const bool is_telling =
            t.cause && (!str_eq(t.cause->kind, "rounding") || (is_compared && t.differs));
        if (is_telling && (!all.cause || (is_compared && t.not_judged > 0 && all.not_judged == 0)))
            all.cause = t.cause;
        all.total += t.total;
        all.not_judged += is_compared ? t.not_judged : 0;
    }
    r->met = all.not_judged == 0 && !(w->single && !w->single->execution);
    r->met_in_part = all.not_judged < all.total;
    r->detail = w->single   ? excuse_literals(h, w)
                : all.cause ? bounds_describe_cause(all.cause, h->c)
                            : NULL;
    if (all.not_judged > 0)
        conclude(r, VERDICT_INCONCLUSIVE,
                 xasprintf("%zu of %zu values are free, and were not judged", all.not_judged,
                           all.total));
    else
        conclude(r, r->met ? VERDICT_OK : VERDICT_INCONCLUSIVE,
                 r->detail ? NULL : evidence_printed(h, w->execution));
}

static void judge_pass(const struct runs *h, const struct witness *w, struct result *r)
{
    if (w->check->execution) {
        judge_checked_pass(h, w, r);
        return;
    }
    const struct witness *other = votes_find_dissent(h, w);
    r->disagrees = other != NULL;
    r->met = !other && votes_are_enough(h);
    if (other)
        r->detail =
            xasprintf("its results differ from those of %s, and nothing says which are right",
                      other->driver->name);
    if (r->met && (w->check->answer == CHECK_VALID || h->options->provenance == CASE_VERIFIED ||
                   h->c->n_launches == 0))
        conclude(r, VERDICT_OK, evidence_printed(h, w->execution));
    else
        conclude(r, VERDICT_INCONCLUSIVE, why_unchecked(h, w));
}

static void judge_witness(struct runs *h, struct witness *w, struct result *r)
{
    struct mismatch m = { 0 };
    *r = (struct result){ .driver = w->driver,
                          .outcome = w->execution ? vote_on(h, w, w->execution, &m) : OUTCOME_SKIP,
                          .runs = w->rate.runs,
                          .duration_ms = w->execution ? w->execution->total_ms : 0 };
    if (w->execution && outcome_is_failure(r->outcome)) {
        r->failures = w->rate.failures;
        judge_failure(h, w, &m, r);
    } else if (w->check->answer == CHECK_INVALID) {
        conclude_invalid(h, w, r);
    } else if (!w->execution) {
        conclude(r, VERDICT_INCONCLUSIVE, xstrdup(w->absent));
    } else if (r->outcome == OUTCOME_SKIP) {
        conclude(r, VERDICT_OK, xstrdup(skip_reason(w->execution)));
    } else if (!smaller_is_wanted(h, w) || !smaller_settles(h, w, r)) {
        judge_pass(h, w, r);
    }
    if (w->check->bad_expectation && r->verdict != VERDICT_DRIVER_BUG)
        conclude_invalid(h, w, r);
}

static void judge_one(void *context, size_t i)
{
    struct deliberation *s = context;
    struct result *r = &s->judgement->results[i];
    struct witness *w = s->h->witnesses;
    while (w->driver != r->driver)
        w++;
    judge_witness(s->h, w, r);
}

static bool lacks_opinion(const struct runs *h, const struct witness *w)
{
    struct mismatch m;
    return vote_on(h, w, w->execution, &m) == OUTCOME_WRONG && !mismatch_is_outvoted(&m) &&
           (m.is_forbidden || !m.is_bounded);
}

/* Whether the references could change a verdict, or are wanted for a report. */
static bool needs_references(const struct runs *h)
{
    FOR_WITNESSES (w, h) {
        struct mismatch m;
        if (!w->under_test || !w->execution ||
            (check_is_undefined(w->check) && !signature_is_compilers(w->execution)))
            continue;
        if (h->options->provisional ? lacks_opinion(h, w)
                                    : outcome_is_failure(vote_on(h, w, w->execution, &m)))
            return true;
        if (!w->check->execution && w->execution->n_launches > 0 && !votes_are_enough(h))
            return true;
    }
    return false;
}

/* Whether a driver fails, and none passes. */
static bool lacks_reference(const struct runs *h)
{
    bool fails = false;
    FOR_WITNESSES (w, h) {
        struct mismatch m;
        const enum outcome outcome = w->execution ? vote_on(h, w, w->execution, &m) : OUTCOME_SKIP;
        if (outcome == OUTCOME_PASS)
            return false;
        fails |= outcome_is_failure(outcome);
    }
    return fails;
}

static int gather(struct runs *h, struct error *error)
{
    struct mismatch m;
    FOR_WITNESSES (w, h)
        if (w->under_test && w->execution && vote_on(h, w, w->execution, &m) == OUTCOME_PASS)
            repeat_pass(h, w);
    const bool is_open = needs_references(h);
    const int r = is_open ? runs_call_references(h, error) : 0;
    if (r == 0 && is_open && h->c->language->has_detour && lacks_reference(h))
        runs_take_detour(h);
    /* Most test machines have one GPU, and that is all. */
    FOR_WITNESSES (w, h)
        if (r == 0 && w->under_test && w->execution &&
            (w->check->execution
                 ? lacks_opinion(h, w)
                 : smaller_is_wanted(h, w) && w->execution->n_launches > 0 && !votes_are_enough(h)))
            runs_run(h, w, (struct job){ .options = "-cl-opt-disable" }, &w->unoptimised, NULL);
    return r;
}

int judge_case(struct helpers *helpers, const struct kernel_case *c,
               const struct judge_options *options, struct judgement **ret, struct error *error)
{
    AUTO(runs_freep) struct runs *h = NULL;
    int r = runs_open(helpers, c, options, &h, error);
    if (r == 0)
        r = gather(h, error);
    if (r < 0)
        return r;

    AUTO_JUDGEMENT *j = xcalloc(1, sizeof *j);
    for (size_t i = 0; i < h->n_witnesses; i++)
        if (h->witnesses[i].under_test)
            PUSH(j->results, j->n_results)->driver = h->witnesses[i].driver;
    struct deliberation deliberation = { h, j };
    parallel_for(j->n_results, MAX(options->jobs, 1), judge_one, &deliberation);
    if (h->stopped)
        return FAIL(error, ECANCELED, "stopped");
    *ret = MOVE(j);
    return 0;
}
