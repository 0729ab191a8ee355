#include "judge/judge.h"

#include "base/parallel.h"
#include "check/prepare.h"
#include "culprit/signature.h"
#include "judge/evidence.h"
#include "judge/excuse.h"
#include "judge/repeat.h"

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

static void conclude_invalid(const struct runs *h, struct result *r)
{
    const struct problem *p = check_find(h->check, SEVERITY_UNDEFINED);
    const char *file;
    r->line = p->line ? case_locate(h->c, p->line, &file) : 0;
    free(MOVE(r->detail));
    conclude(r, VERDICT_INVALID_KERNEL, problem_describe(p, h->c));
}

/* A failure of the build itself needs only source that clang accepts. */
static bool only_the_source_matters(const struct runs *h, const struct result *r)
{
    for (size_t i = 0; i < h->check->n_problems; i++)
        if (str_has_word("compile-error recursion", h->check->problems[i].kind))
            return false;
    return r->phase == PHASE_BUILD && (h->check->compiles || r->outcome == OUTCOME_WRONG);
}

static char *why_unchecked(const struct runs *h)
{
    char *doubts = check_describe_doubts(h->check, h->c);
    if (doubts)
        return doubts;
    return xasprintf("could not check the kernel: %s",
                     h->check->why ? h->check->why : "clang refuses it");
}

/* One work-group, and then one of at most a few items. False if the launches are that small. */
static bool shrink_launches(struct kernel_case *c, uint64_t most_items)
{
    bool changed = false;
    for (struct launch *l = c->launches; l && l < c->launches + c->n_launches; l++) {
        for (size_t d = 0; d < 3; d++) {
            const uint64_t size = MIN(l->has_local ? l->local[d] : l->global[d], most_items);
            changed |= size != l->global[d];
            l->global[d] = size;
            l->local[d] = l->has_local ? size : l->local[d];
        }
    }
    return changed;
}

/* The checker is too slow for the case, but a smaller launch that fails alike settles it too. */
static bool judge_smaller(struct runs *h, const struct witness *w, struct result *r)
{
    static const uint64_t most_items[] = { 256, 8, 1 };
    AUTO_STRINGS name = { 0 };
    strings_add(&name, w->driver->name);
    struct judge_options options = *h->options;
    options.under_test = &name;
    options.provenance = CASE_DERIVED;
    options.check = NULL;
    options.n_first_runs = 0;
    options.keeps_launches = true;
    AUTO_CASE *smaller = case_copy(h->c);
    case_forget_expectations(smaller);

    for (size_t i = 0; i < ARRAY_SIZE(most_items); i++) {
        AUTO_JUDGEMENT *j = NULL;
        if (!shrink_launches(smaller, most_items[i]))
            continue;
        if (judge_case(h->helpers, smaller, &options, &j, NULL) < 0)
            return false;
        struct result *found = &j->results[0];
        if (found->verdict != VERDICT_DRIVER_BUG || found->outcome != r->outcome)
            continue;
        /* The counts and places that the user reads are those of the launch that they gave. */
        free(found->detail);
        found->detail = MOVE(r->detail);
        result_clear(r);
        *r = *found;
        *found = (struct result){ 0 };
        r->settled = r->settled ? r->settled : MOVE(smaller);
        conclude(r, VERDICT_DRIVER_BUG, xstrdup("checked on a smaller launch"));
        return true;
    }
    return false;
}

static void blame(struct runs *h, struct witness *w, const struct mismatch *m, struct result *r)
{
    char *doubt = excuse_doubt(h, w, m);
    if (!doubt) {
        doubt = excuse_votes(h, m);
        r->lacks_second_opinion = doubt && m->backing < 2;
    }
    if (!doubt)
        doubt = repeat_failure(h, w);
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
static uint32_t cost_of(const struct runs *h, const struct witness *w)
{
    return w == runs_checker(h) ? 0 : w->execution->total_ms + 1;
}

static void list_references(const struct runs *h, const struct witness *accused,
                            const struct mismatch *m, struct strings *names)
{
    AUTO_STRINGS stacks = { 0 };
    for (;;) {
        const struct witness *best = NULL;
        for (const struct witness *w = h->witnesses; w < h->witnesses + h->n_witnesses; w++)
            if (w != accused && w->execution && !strings_has(&stacks, w->driver->stack) &&
                (!best || cost_of(h, w) < cost_of(h, best)) && witness_opposes(h, w, m))
                best = w;
        if (!best)
            return;
        strings_add(&stacks, best->driver->stack);
        strings_add(names, witness_name(h, best));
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
    r->settled = votes_settle(h);
    if (h->options->provisional)
        r->execution = MOVE(w->execution);
}

static void judge_failure(struct runs *h, struct witness *w, const struct mismatch *m,
                          struct result *r)
{
    const bool invalid = h->check->answer == CHECK_INVALID;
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
            conclude_invalid(h, r);
        return;
    }

    r->detail = evidence_detail(h, w->execution, m);
    const bool verified = h->options->provenance == CASE_VERIFIED && !invalid;
    if (verified || h->check->answer == CHECK_VALID || only_the_source_matters(h, r))
        blame(h, w, m, r);
    else if (invalid)
        conclude_invalid(h, r);
    else if (h->check->answer == CHECK_TOO_LARGE && !h->options->confirming &&
             !h->options->keeps_launches && judge_smaller(h, w, r))
        return;
    else
        conclude(r, VERDICT_INCONCLUSIVE, why_unchecked(h));
    describe(h, w, m, r);
}

static const char *skip_reason(const struct execution *e)
{
    return e->outcome == OUTCOME_SKIP || e->n_launches == 0 ? e->detail : e->launches[0].skipped;
}

static void judge_pass(const struct runs *h, const struct witness *w, struct result *r)
{
    struct mismatch m;
    const struct witness *other = votes_find_dissent(h, w, &m);
    r->disagrees = other && !m.allowed;
    r->met = !other && votes_are_enough(h);
    if (other)
        conclude(
            r, VERDICT_INCONCLUSIVE,
            xasprintf("its results differ from those of %s, and %s; a written expectation "
                      "would settle it",
                      witness_name(h, other),
                      m.allowed ? "rounding may decide them" : "nothing says which are right"));
    else if (!r->met)
        conclude(r, VERDICT_INCONCLUSIVE,
                 xstrdup("no independent driver ran it; a second driver or a written expectation "
                         "would settle it"));
    else if (h->check->answer != CHECK_VALID && h->options->provenance != CASE_VERIFIED &&
             h->c->n_launches > 0)
        conclude(r, VERDICT_INCONCLUSIVE, why_unchecked(h));
    else
        conclude(r, VERDICT_OK, evidence_printed(h, w->execution));
}

static void judge_witness(struct runs *h, struct witness *w, struct result *r)
{
    struct mismatch m = { 0 };
    *r = (struct result){ .driver = w->driver,
                          .outcome = w->execution ? vote_on(h, w->execution, &m) : OUTCOME_SKIP,
                          .runs = w->rate.runs,
                          .duration_ms = w->execution ? w->execution->total_ms : 0 };
    if (w->execution && outcome_is_failure(r->outcome)) {
        r->failures = w->rate.failures;
        judge_failure(h, w, &m, r);
    } else if (h->check->answer == CHECK_INVALID) {
        conclude_invalid(h, r);
    } else if (!w->execution) {
        conclude(r, VERDICT_INCONCLUSIVE, xstrdup(w->absent));
    } else if (r->outcome == OUTCOME_SKIP) {
        conclude(r, VERDICT_OK, xstrdup(skip_reason(w->execution)));
    } else {
        judge_pass(h, w, r);
    }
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

static bool any_failure(const struct runs *h, bool in_a_launch)
{
    struct mismatch m;
    for (const struct witness *w = h->witnesses; w < h->witnesses + h->n_witnesses; w++)
        if (w->under_test && w->execution && outcome_is_failure(vote_on(h, w->execution, &m)) &&
            !(in_a_launch && w->execution->phase == PHASE_BUILD))
            return true;
    return false;
}

/* Whether the references could change a verdict, or are wanted for a report. */
static bool needs_references(const struct runs *h)
{
    for (const struct witness *w = h->witnesses; w < h->witnesses + h->n_witnesses; w++) {
        struct mismatch m;
        if (!w->under_test || !w->execution)
            continue;
        const enum outcome outcome = vote_on(h, w->execution, &m);
        if (h->options->provisional ? outcome == OUTCOME_WRONG && !mismatch_is_outvoted(&m)
                                    : outcome_is_failure(outcome))
            return true;
    }
    return !votes_are_enough(h);
}

static int gather(struct runs *h, struct error *error)
{
    struct mismatch m;
    bool differ = !votes_are_enough(h);
    for (struct witness *w = h->witnesses; w < h->witnesses + h->n_witnesses; w++)
        differ |= w->execution && votes_find_dissent(h, w, &m);
    int r = differ ? runs_call_checker(h, error) : 0;
    if (r == 0 && !votes_are_enough(h))
        r = runs_call_references(h, error);
    for (struct witness *w = h->witnesses; w < h->witnesses + h->n_witnesses; w++)
        if (w->under_test && w->execution && vote_on(h, w->execution, &m) == OUTCOME_PASS)
            repeat_pass(h, w);
    if (r == 0 && (differ || any_failure(h, true)))
        r = runs_check_thoroughly(h, error);
    if (r == 0 && (differ || any_failure(h, false)))
        r = runs_call_checker(h, error);
    if (r == 0 && h->check->answer != CHECK_INVALID && needs_references(h))
        r = runs_call_references(h, error);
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
