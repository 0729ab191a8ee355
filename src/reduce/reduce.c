/* Runs the search between checkpoints, and puts the result together. */
#include "reduce/reduce.h"

#include "base/clock.h"
#include "reduce/checkpoint.h"
#include "reduce/demands.h"
#include "reduce/explain.h"
#include "reduce/hang.h"
#include "reduce/origin.h"
#include "reduce/shortcuts.h"

/* So long a search may be spent on a case that is only slow. */
#define HASTE_MS 45000
#define SPARE_FROM_JOBS 4

void reduction_free(struct reduction *r)
{
    if (!r)
        return;
    case_free(r->reduced);
    free(r->title);
    keys_free(&r->keys);
    json_decref(r->evidence);
    json_decref(r->summary);
    json_decref(r->stats);
    free(r);
}

/* Until `end`, or until the watcher objects. Returns as search_run does. */
static int search_watched(struct reducer *s, uint64_t end, bool *ret_objects)
{
    struct stop_scope scope = { .end_ms = end };
    struct watcher watcher = { s, &scope, false };
    struct background watching;
    /* Confirming a hang takes the full deadline. */
    background_start(&watching,
                     s->oracle.failure.outcome == OUTCOME_HANG ? hang_watch : checkpoint_watch,
                     &watcher);
    reducer_report(s, "searching");
    stop_enter(&scope);
    const int done = s->known ? 1 : search_run(s->search, s->options.jobs);
    stop_leave(&scope);
    background_cancel(&watching);
    *ret_objects = watcher.objects;
    return done;
}

/* Returns 1 if nothing was left to try, and 0 if it was cut short. */
static int search_between_checkpoints(struct reducer *s, struct background *verifier,
                                      struct error *error)
{
    /* Confirming takes about as long as the start did. */
    const uint64_t end = s->end - MIN(clock_ms() - s->start, s->options.budget_ms / 2);
    const bool hang = s->oracle.failure.outcome == OUTCOME_HANG;
    for (;;) {
        bool objects;
        const int done = search_watched(s, end, &objects);
        const bool late = clock_ms() >= end, final = done || late;
        if (stop_requested())
            return 0;
        if (done < 0)
            return FAIL(error, -done, "%s stopped answering; `bugctl doctor` may say why",
                        s->options.driver->name);
        if (final)
            background_rouse(verifier);
        if ((hang && !late && hang_start_regrowing(s, done)) || (!final && !objects))
            continue;
        if (final)
            hang_finish_regrowing(s);
        const int stands = stop_requested() ? 1 : checkpoint_reach(s, final, done, error);
        if (stands < 0 || (stands && final) || stop_requested())
            return stands < 0 ? stands : done && !stop_requested();
    }
}

static struct kernel_case *final_case(const struct reducer *s, struct result *result)
{
    const struct candidate *best = search_best(s->search);
    const bool agreed = result && result->settled && result->verdict == VERDICT_DRIVER_BUG;
    struct kernel_case *c = agreed ? MOVE(result->settled) : oracle_expect(best);
    /* The original's notes are about code that is gone. */
    strings_free(&c->notes);
    demands_trim(s->oracle.helpers, s->options.driver, best->check, c);
    return c;
}

static void note_references(struct reducer *s, const struct result *result)
{
    if (!result)
        reducer_note(s, "stopped before the result was confirmed in a fresh worker");
    else if (!s->oracle.compiles)
        reducer_note(s, "clang refuses this source, so it was reduced by tokens and not checked");
    else if (result->references.count == 1)
        reducer_note(s, "reduced against a single reference: no second independent driver gets the "
                        "original right");
    else if (result->references.count == 0)
        reducer_note(s, "no other driver passes this case");
}

static struct reduction *assemble(struct reducer *s, bool complete)
{
    const struct candidate *best = search_best(s->search);
    struct result *result = s->confirmed ? &s->confirmation.judgement->results[0] : NULL;
    AUTO(explanation_clear) struct explanation explanation = { 0 };
    const bool explains = s->options.explain && result && !s->known;
    if (explains) {
        reducer_report(s, "trying options");
        explain_failure(&s->oracle, best, &explanation);
    }
    note_references(s, result);
    background_cancel(&s->ticker);
    reducer_report(s, "done");

    struct reduction *r = xcalloc(1, sizeof *r);
    r->complete = complete;
    r->stats = stats_json(&s->stats);
    r->is_driver_bug = result && result->verdict == VERDICT_DRIVER_BUG;
    r->evidence = result ? json_incref(result->evidence) : NULL;
    r->summary = json_pack(
        "{si si si si sf sb sO so sO so so sO}", "tokens_before", (int)s->progress.tokens_before,
        "tokens", (int)s->progress.tokens, "queries", (int)s->progress.queries, "builds",
        (int)s->progress.builds, "seconds", s->progress.elapsed_ms / 1000.0, "complete", complete,
        "curve", s->curve, "references", result ? json_texts(&result->references) : json_array(),
        "notes", s->notes, "hidden_by", json_texts(&explanation.hidden_by), "not_hidden_by",
        json_texts(&explanation.not_hidden_by), "twin", result && s->twin ? s->twin : json_null());
    struct reduced_failure reduced = reducer_describe(s, best);
    if (result) {
        reduced.failure = &result->failure;
        reduced.summary = result->summary;
    }
    identity_keys(&reduced, &r->keys);
    r->title = identity_title(&reduced);
    identity_summarise(&reduced, r->summary);
    r->reduced = final_case(s, result);
    return r;
}

/* What the search takes on trust, until that proves wrong. */
struct trust {
    bool haste;     /* a case that has hung until its first deadline is a hang */
    bool shortcuts; /* they do not hide the failure */
};

/* That is looked into beside the search. */
struct verification {
    struct oracle *oracle;
    struct kernel_case *original;
    struct trust *trust;
    struct stop_scope reduction; /* stopped if it was wrong */
};

/* Without a core to spare, the full deadlines of the original and the result pass side by side. */
static void verify(struct background *self, void *context)
{
    struct verification *v = context;
    struct oracle *o = v->oracle;
    if (o->lean && shortcuts_hide_failure(o, v->original, self))
        v->trust->shortcuts = false;
    else if (o->is_hasty && !o->options->hangs &&
             background_sleep(self, o->ready >= SPARE_FROM_JOBS ? 0 : HASTE_MS) &&
             origin_ends_in_time(o, v->original))
        v->trust->haste = false;
    else
        return;
    v->reduction.stopped = true;
}

/* Gives no result if it has lost some of its trust. */
static int reduce_once(struct reducer *s, const struct kernel_case *c, struct trust *trust,
                       struct reduction **ret, struct error *error)
{
    struct candidate *original;
    s->oracle.is_hasty = trust->haste;
    warmup_begin(&s->warmup, &s->oracle, trust->shortcuts, &s->scout.oracle.ready);
    int r = origin_establish(&s->oracle, c, &original, error);
    if (r < 0)
        return r;
    AUTO_CASE *first = case_copy(original->c);
    reducer_start(s, original);

    struct verification v = { .oracle = &s->oracle, .original = first, .trust = trust };
    struct background verifier;
    background_start(&verifier, verify, &v);
    stop_enter(&v.reduction);
    r = search_between_checkpoints(s, &verifier, error);
    stop_leave(&v.reduction);
    background_finish(&verifier);
    if (v.reduction.stopped)
        return 0;
    if (r >= 0)
        *ret = assemble(s, r == 1 && !s->abandoned);
    return MIN(r, 0);
}

int reduce_case(struct helpers *helpers, const struct kernel_case *c,
                const struct reduce_options *options, struct reduction **ret, struct error *error)
{
    const uint64_t start = clock_ms();
    struct trust trust = { .haste =
                               (options->hangs || options->runs == 0) && !options->driver->hardware,
                           .shortcuts = true };
    struct reduction *reduction = NULL;
    while (!reduction) {
        AUTO(reducer_clear) struct reducer s;
        reducer_init(&s, helpers, c, options, start);
        const int r = reduce_once(&s, c, &trust, &reduction, error);
        if (r < 0)
            return r;
    }
    *ret = reduction;
    return 0;
}
