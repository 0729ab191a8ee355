/* Runs the search between checkpoints, backs up when one fails, and puts the result together. */
#include "reduce/reduce.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/parallel.h"
#include "base/stop.h"
#include "culprit/identity.h"
#include "reduce/cause.h"
#include "reduce/confirm.h"
#include "reduce/explain.h"
#include "reduce/origin.h"
#include "reduce/regrow.h"
#include "reduce/search.h"
#include "reduce/twin.h"

#define FIRST_CHECKPOINT_MS 30000
/* Checkpoints take at most this share of the time. */
#define CHECKPOINT_SPACING 10
#define TWIN_BUDGET_MS 400
#define HISTORY_MAX 32
/* A case of this size takes no driver long to build. */
#define QUICK_TOKENS 5000
/* So small a case holds little besides its cause, even if it is not minimal. */
#define TELLING_TOKENS 100
/* Between two checkpoints, the search has stalled if this much of the case is left. */
#define STALLED_SHARE 0.95

struct reducer {
    struct reduce_options options;
    struct oracle oracle;
    struct predicate predicate;
    struct search *search;
    struct regrowth regrowth;
    struct candidate *seed; /* what the best case was grown from; may be NULL */
    uint32_t checkpoint_tokens,
        probed_tokens; /* when it was last at one, and last probed for growth */
    /* The original, then ever smaller cases to back up to. */
    struct kernel_case *history[HISTORY_MAX];
    size_t n_history;
    struct confirmation confirmation;
    bool confirmed;          /* the confirmation is of the best case */
    bool known;              /* it has turned into a bug that is known already */
    bool abandoned;          /* it backed up for good, so the result is not minimal */
    struct constructs cause; /* of the best case, once the search has ended */
    json_t *twin, *curve, *notes;
    uint64_t start;
    struct reduce_progress progress;
};

void reduction_free(struct reduction *r)
{
    if (!r)
        return;
    case_free(r->reduced);
    free(r->title);
    keys_free(&r->keys);
    json_decref(r->evidence);
    json_decref(r->summary);
    free(r);
}

static void reducer_clear(struct reducer *s)
{
    search_free(s->search);
    candidate_free(s->seed);
    for (size_t i = 0; i < s->n_history; i++)
        case_free(s->history[i]);
    confirmation_clear(&s->confirmation);
    constructs_clear(&s->cause);
    json_decref(s->twin);
    json_decref(s->curve);
    json_decref(s->notes);
    oracle_clear(&s->oracle);
}

static uint32_t elapsed_ms(const struct reducer *s)
{
    return (uint32_t)(clock_ms() - s->start);
}

static void report(struct reducer *s, const char *stage)
{
    s->progress.stage = stage;
    s->progress.queries = s->oracle.queries;
    s->progress.builds = s->oracle.builds;
    s->progress.elapsed_ms = elapsed_ms(s);
    log_debug("%s: %u tokens after %u ms", stage, s->progress.tokens, s->progress.elapsed_ms);
    pthread_mutex_lock(&s->oracle.lock);
    if (s->options.on_progress)
        s->options.on_progress(s->options.context, &s->progress);
    pthread_mutex_unlock(&s->oracle.lock);
}

/* A full history loses every other case of its older half. */
static void remember(struct reducer *s, const struct kernel_case *c)
{
    if (s->n_history == HISTORY_MAX) {
        size_t kept = 1;
        for (size_t i = 1; i < HISTORY_MAX; i++) {
            if (i < HISTORY_MAX / 2 && i % 2 == 1)
                case_free(s->history[i]);
            else
                s->history[kept++] = s->history[i];
        }
        s->n_history = kept;
    }
    s->history[s->n_history++] = case_copy(c);
}

static struct reduced_failure describe(const struct reducer *s, const struct candidate *k)
{
    return (struct reduced_failure){ .driver = s->options.driver->name,
                                     .case_name = k->c->name,
                                     .failure = &s->oracle.failure,
                                     .tree = candidate_tree(k),
                                     .cause = &s->cause };
}

/* A signature is the bug's own key from the start, and a construct proves nothing. */
static bool is_known(struct reducer *s, const struct candidate *k)
{
    const struct reduced_failure reduced = describe(s, k);
    AUTO_KEYS keys = { 0 };
    if (s->options.is_known)
        identity_keys(&reduced, &keys);
    bool known = false;
    pthread_mutex_lock(&s->oracle.lock);
    for (size_t i = 0; i < keys.count; i++)
        known |= keys.items[i].kind == KEY_KERNEL &&
                 s->options.is_known(s->options.context, keys.items[i].text);
    pthread_mutex_unlock(&s->oracle.lock);
    return known;
}

static bool on_adopt(void *context, const struct candidate *adopted)
{
    struct reducer *s = context;
    const struct candidate *best = adopted->grown ? adopted->grown : adopted;
    remember(s, best->c);
    s->confirmed = false;
    constructs_clear(&s->cause);
    s->progress.tokens = source_count_tokens(best->c->source);
    json_array_append_new(s->curve,
                          json_pack("[fi]", elapsed_ms(s) / 1000.0, (int)s->progress.tokens));
    report(s, "searching");

    AUTO_CASE *expected = s->options.on_best ? oracle_expect(best) : NULL;
    pthread_mutex_lock(&s->oracle.lock);
    if (expected)
        s->options.on_best(s->options.context, expected);
    pthread_mutex_unlock(&s->oracle.lock);
    s->known = is_known(s, best);
    return !s->known;
}

static void start_from(struct reducer *s, struct candidate *k)
{
    search_free(s->search);
    s->predicate = k->grown ? regrow_predicate(&s->regrowth) : oracle_predicate(&s->oracle);
    on_adopt(s, k);
    s->search = search_new(&s->predicate, k, on_adopt, s);
}

/* The last case of the history that passes the test, by bisection. The original is taken to. */
static int back_up(struct reducer *s, bool by_judge, struct error *error)
{
    s->known = false;
    report(s, "backing up");
    AUTO_CANDIDATE *good = NULL;
    size_t low = 0, high = s->n_history;
    for (size_t at = high - 1; !good || high - low > 1; at = (low + high) / 2) {
        AUTO_CANDIDATE *k = candidate_new(case_copy(s->history[at]));
        bool holds = oracle_try(&s->oracle, k) == TRIAL_SAME;
        if (holds && by_judge) {
            confirm_case(&s->oracle, k->c, true, &s->confirmation);
            holds = s->confirmation.stands || (at == 0 && s->confirmation.fails);
        }
        if (stop_requested())
            return 0;
        if (!holds && at == 0)
            return FAIL(error, EDOM,
                        "the failure does not repeat in a fresh worker with the full "
                        "deadline; `bugctl run` says more");
        *(holds ? &low : &high) = at;
        if (holds) {
            candidate_free(good);
            good = MOVE(k);
        }
    }
    while (s->n_history > low)
        case_free(s->history[--s->n_history]);
    start_from(s, MOVE(good));
    return 0;
}

static void confirm_or_twin(void *context, size_t task)
{
    struct reducer *s = context;
    const struct candidate *best = search_best(s->search);
    const uint32_t budget = MAX(TWIN_BUDGET_MS, elapsed_ms(s) / 12) * (s->options.explain ? 8 : 1);
    if (task == 0) {
        confirm_case(&s->oracle, best->c, !s->known, &s->confirmation);
    } else if (!s->known) {
        json_decref(s->twin);
        s->twin = twin_find(&s->oracle, best, budget);
    }
}

static void add_note(struct reducer *s, const char *note)
{
    json_array_append_new(s->notes, json_text(note));
}

static bool has_stalled(const struct reducer *s)
{
    return s->progress.tokens >= STALLED_SHARE * s->checkpoint_tokens;
}

/*
 * Whether the search goes on with a statement repeated, now that it gets no further without. Copies
 * that are still the lesser part of the case are not what makes it slow, and give way to others.
 */
static bool starts_regrowing(struct reducer *s, bool done)
{
    const struct candidate *best = search_best(s->search);
    const uint32_t tokens = source_count_tokens(best->c->source);
    const bool stalled = done || has_stalled(s);
    const bool probed = s->probed_tokens && tokens >= STALLED_SHARE * s->probed_tokens;
    s->checkpoint_tokens = s->progress.tokens;
    if ((s->regrowth.copies > 0 && (!best->grown || 2 * tokens < s->progress.tokens)) || !stalled ||
        probed)
        return false;
    report(s, "timing");
    s->probed_tokens = tokens;
    struct candidate *k = regrow_find(&s->regrowth, best);
    if (k)
        start_from(s, k);
    return k != NULL;
}

static void finish_regrowing(struct reducer *s)
{
    report(s, "timing");
    s->seed = search_end(MOVE(s->search));
    const uint32_t copies = regrow_estimate(&s->regrowth, s->seed);
    struct candidate *k = NULL;
    /* The estimate may be more than fits. */
    for (uint32_t n = copies; !k && n > 1 && !stop_requested(); n = n * 3 / 4)
        k = regrow_expand(&s->regrowth, s->seed, s->regrowth.copies = n);
    start_from(s, k ? k : MOVE(s->seed->grown));
    add_note(s, "the time grows steeply with one statement, so that is repeated until it hangs");
}

/* The estimate fell short. */
static bool regrows_further(struct reducer *s)
{
    AUTO_CANDIDATE *seed = MOVE(s->seed);
    struct candidate *k = seed ? regrow_expand(&s->regrowth, seed, 2 * s->regrowth.copies) : NULL;
    if (k)
        start_from(s, k);
    return k != NULL;
}

static bool has_slid(struct reducer *s)
{
    size_t early = 0;
    while (early + 1 < s->n_history &&
           source_count_tokens(s->history[early]->source) > QUICK_TOKENS)
        early++;
    return early + 1 < s->n_history &&
           confirm_has_slid(&s->oracle, s->history[early], search_best(s->search));
}

/* Returns 1 if the best case stands, 0 if the search has backed up and can go on. */
static int checkpoint(struct reducer *s, bool final, struct error *error)
{
    /* A hang or a large case is slow to confirm, and one that has hardly changed has hardly slid.
     */
    const bool slow = s->oracle.failure.outcome == OUTCOME_HANG ||
                      s->progress.tokens > MAX(QUICK_TOKENS, s->checkpoint_tokens / 2);
    if (!final && (slow || has_stalled(s)))
        return 1;
    s->checkpoint_tokens = s->progress.tokens;
    report(s, "confirming");
    if (has_slid(s))
        return back_up(s, false, error);
    if (final)
        parallel_for(2, s->options.jobs, confirm_or_twin, s);
    else
        confirm_case(&s->oracle, search_best(s->search)->c, false, &s->confirmation);
    s->confirmed = final && s->confirmation.stands;
    if (s->confirmation.vouched || stop_requested())
        return 1;
    if (!s->confirmation.fails && regrows_further(s))
        return checkpoint(s, final, error);
    if (confirm_tighten(&s->oracle, &s->confirmation, s->history[0], search_best(s->search)->c))
        return back_up(s, false, error);
    if (s->confirmation.stands || !final)
        return 1;

    add_note(s, "smaller cases failed during the search, but the judge did not confirm them");
    s->abandoned = true;
    const int r = back_up(s, true, error);
    if (r == 0 && !stop_requested()) {
        if (s->progress.tokens <= TELLING_TOKENS)
            cause_find(&s->oracle, search_best(s->search), &s->cause);
        parallel_for(2, s->options.jobs, confirm_or_twin, s);
        s->confirmed = s->confirmation.stands;
    }
    return r < 0 ? r : 1;
}

/* Returns 1 if nothing was left to try, and 0 if it was cut short. */
static int search_between_checkpoints(struct reducer *s, struct error *error)
{
    const uint64_t end = s->options.budget_ms ? s->start + s->options.budget_ms : UINT64_MAX;
    uint64_t next = clock_ms() + FIRST_CHECKPOINT_MS;
    for (;;) {
        const int done = s->known ? 1 : search_run(s->search, s->options.jobs, MIN(next, end));
        const uint64_t began = clock_ms();
        const bool final = done || began >= end || stop_requested();
        if (done < 0 && !stop_requested())
            return FAIL(error, -done, "%s stopped answering; `bugctl doctor` may say why",
                        s->options.driver->name);
        if (s->oracle.failure.outcome == OUTCOME_HANG && !stop_requested() &&
            starts_regrowing(s, final) && began < end) {
            next = clock_ms() + FIRST_CHECKPOINT_MS;
            continue;
        }
        if (final && search_best(s->search)->grown)
            finish_regrowing(s);
        if (stop_requested())
            return 0;
        if (done)
            cause_find(&s->oracle, search_best(s->search), &s->cause);
        const int stands = checkpoint(s, final, error);
        if (stands < 0 || (stands && final))
            return stands < 0 ? stands : done && !stop_requested();
        next = clock_ms() + MAX(FIRST_CHECKPOINT_MS, (clock_ms() - began) * CHECKPOINT_SPACING);
    }
}

static struct kernel_case *final_case(const struct reducer *s, struct result *result)
{
    const struct candidate *best = search_best(s->search);
    const bool agreed = result && result->settled && result->verdict == VERDICT_DRIVER_BUG;
    struct kernel_case *c = agreed ? MOVE(result->settled) : oracle_expect(best);
    /* The original's notes are about code that is gone. */
    strings_free(&c->notes);
    return c;
}

static void note_references(struct reducer *s, const struct result *result)
{
    if (!result)
        add_note(s, "stopped before the result was confirmed in a fresh worker");
    else if (!s->oracle.compiles)
        add_note(s, "clang refuses this source, so it was reduced by tokens and not checked");
    else if (result->references.count == 1)
        add_note(s, "reduced against a single reference: no second independent driver gets the "
                    "original right");
    else if (result->references.count == 0)
        add_note(s, "no other driver passes this case");
}

static struct reduction *assemble(struct reducer *s, bool complete)
{
    const struct candidate *best = search_best(s->search);
    struct result *result = s->confirmed ? &s->confirmation.judgement->results[0] : NULL;
    AUTO(explanation_clear) struct explanation explanation = { 0 };
    const bool explains = s->options.explain && result && !s->known;
    if (explains) {
        report(s, "trying options");
        explain_failure(&s->oracle, best, &explanation);
    }
    note_references(s, result);
    report(s, "done");

    struct reduction *r = xcalloc(1, sizeof *r);
    r->complete = complete;
    r->is_driver_bug = result && result->verdict == VERDICT_DRIVER_BUG;
    r->evidence = result ? json_incref(result->evidence) : NULL;
    r->summary = json_pack(
        "{si si si si sf sb sO so sO so so sO}", "tokens_before", (int)s->progress.tokens_before,
        "tokens", (int)s->progress.tokens, "queries", (int)s->progress.queries, "builds",
        (int)s->progress.builds, "seconds", s->progress.elapsed_ms / 1000.0, "complete", complete,
        "curve", s->curve, "references", result ? json_texts(&result->references) : json_array(),
        "notes", s->notes, "hidden_by", json_texts(&explanation.hidden_by), "not_hidden_by",
        json_texts(&explanation.not_hidden_by), "twin", result && s->twin ? s->twin : json_null());
    struct reduced_failure reduced = describe(s, best);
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

int reduce_case(struct helpers *helpers, const struct kernel_case *c,
                const struct reduce_options *options, struct reduction **ret, struct error *error)
{
    AUTO(reducer_clear)
    struct reducer s = {
        .options = *options, .curve = json_array(), .notes = json_array(), .start = clock_ms()
    };
    s.options.jobs = options->jobs ? options->jobs : parallel_cores();
    oracle_init(&s.oracle, helpers, &s.options);
    s.progress.tokens = s.progress.tokens_before = source_count_tokens(c->source);
    report(&s, "reproducing");
    pool_warm(helpers->pool, options->driver, s.options.jobs);

    struct candidate *original;
    int r = origin_establish(&s.oracle, c, &original, error);
    if (r < 0)
        return r;
    s.checkpoint_tokens = s.progress.tokens;
    s.regrowth = (struct regrowth){ .oracle = &s.oracle, .max_tokens = s.progress.tokens_before };
    start_from(&s, original);
    r = search_between_checkpoints(&s, error);
    if (r < 0)
        return r;
    *ret = assemble(&s, r == 1 && !s.abandoned);
    return 0;
}
