#include "reduce/checkpoint.h"

#include "base/clock.h"
#include "base/parallel.h"
#include "reduce/cause.h"
#include "reduce/hang.h"
#include "reduce/shortcuts.h"
#include "reduce/twin.h"

#define FIRST_CHECKPOINT_MS 30000
/* Checkpoints take at most this share of one job's time. */
#define CHECKPOINT_SPACING 10
#define TWIN_BUDGET_MS 400
/* So small a case holds little besides its cause, even if it is not minimal. */
#define TELLING_TOKENS 100

void checkpoint_watch(struct background *self, void *context)
{
    struct watcher *w = context;
    struct oracle *o = &w->reducer->oracle;
    AUTO(confirmation_clear) struct confirmation confirmation = { 0 };
    uint32_t last_tokens = w->reducer->progress.tokens_before;
    for (uint64_t ms = FIRST_CHECKPOINT_MS; background_sleep(self, (uint32_t)ms);) {
        AUTO_CASE *best = reducer_copy_best(w->reducer);
        /* One that has hardly changed has hardly slid. */
        if (case_count_tokens(best) > last_tokens / 2)
            continue;
        last_tokens = case_count_tokens(best);
        const uint64_t began = clock_ms();
        confirm_case(o, best, false, &confirmation);
        if (!confirmation.stands && !stop_requested()) {
            w->objects = true;
            w->search->stopped = true;
            return;
        }
        ms = MIN(MAX(FIRST_CHECKPOINT_MS, (clock_ms() - began) * CHECKPOINT_SPACING), UINT32_MAX);
    }
}

/* The last case of the history that passes the test, by bisection. The original is taken to. */
static int back_up(struct reducer *s, bool by_judge, struct error *error)
{
    s->known = false;
    /* What was timed since says nothing of an earlier case. */
    s->probed_tokens = s->regrowth.copies = 0;
    s->lengthened = s->stretched = false;
    reducer_report(s, "backing up");
    AUTO_CANDIDATE *good = NULL;
    size_t low = 0, high = s->n_history;
    for (size_t at = high - 1; !good || high - low > 1; at = (low + high) / 2) {
        AUTO_CANDIDATE *k = candidate_new(case_copy(s->history[at]));
        s->oracle.patience.kept_ms = 0;
        const enum trial trial = oracle_try(&s->oracle, k);
        bool holds = trial == TRIAL_SAME ||
                     (at == 0 && trial != TRIAL_REJECTED && confirm_recurs(&s->oracle, k));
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
    s->oracle.patience.kept_ms = 0;
    reducer_start_from(s, MOVE(good));
    return 0;
}

struct review {
    struct reducer *reducer;
    bool final, minimal;
    bool has_slid; /* to another cause than the early case's */
    bool needs_own_program;
};

static void review_confirm(struct review *r, const struct candidate *best)
{
    struct reducer *s = r->reducer;
    confirm_case(&s->oracle, best->c, r->final && !s->known, &s->confirmation);
}

static void review_cure(struct review *r, const struct candidate *best)
{
    struct reducer *s = r->reducer;
    const bool is_demanded = s->oracle.cure.cured_by || s->oracle.cure.survives;
    if (is_demanded || s->abandoned || clock_ms() >= s->end)
        return;
    background_finish(&s->cure_finder);
    r->has_slid = !oracle_cure_holds(&s->oracle, &s->early_cure, best) && !stop_requested();
}

static void review_batches(struct review *r, const struct candidate *best)
{
    struct reducer *s = r->reducer;
    r->needs_own_program =
        r->minimal && !s->known && !s->abandoned && shortcuts_batch_hides(&s->oracle, best);
}

static void review_cause(struct review *r, const struct candidate *best)
{
    if (r->minimal)
        cause_find(&r->reducer->oracle, best, &r->reducer->cause);
}

static void review_twin(struct review *r, const struct candidate *best)
{
    struct reducer *s = r->reducer;
    if (!r->final || s->known)
        return;
    const uint64_t now = clock_ms();
    const uint64_t budget =
        MAX(TWIN_BUDGET_MS, (now - s->start) / 12) * (s->options.explain ? 8 : 1);
    json_decref(s->twin);
    s->twin = twin_find(&s->oracle, best, MIN(now + budget, s->end));
}

static void (*const reviews[])(struct review *, const struct candidate *) = {
    review_confirm, review_cure, review_batches, review_cause, review_twin
};

static void review_one(void *context, size_t i)
{
    struct review *r = context;
    reviews[i](r, search_best(r->reducer->search));
}

static struct review review(struct reducer *s, bool final, bool minimal)
{
    struct review r = { .reducer = s, .final = final, .minimal = minimal };
    reducer_report(s, "confirming");
    parallel_for(ARRAY_SIZE(reviews), s->oracle.ready, review_one, &r);
    s->confirmed = final && s->confirmation.stands;
    return r;
}

/* Only the early case is known to have the cure, so the history starts again from that. */
static int keep_to_cure(struct reducer *s, struct error *error)
{
    s->oracle.cure = s->early_cure;
    const uint32_t tokens = case_count_tokens(s->early);
    size_t kept = 1;
    case_free(s->history[0]);
    s->history[0] = case_copy(s->early);
    for (size_t i = 1; i < s->n_history; i++) {
        if (case_count_tokens(s->history[i]) > tokens)
            case_free(s->history[i]);
        else
            s->history[kept++] = s->history[i];
    }
    s->n_history = kept;
    return back_up(s, false, error);
}

int checkpoint_reach(struct reducer *s, bool final, bool minimal, struct error *error)
{
    const struct review found = review(s, final, minimal);
    if (found.has_slid)
        return keep_to_cure(s, error);
    if (found.needs_own_program) {
        s->oracle.may_batch = false;
        return back_up(s, false, error);
    }
    if (s->confirmation.vouched || stop_requested())
        return 1;
    if (!s->confirmation.fails && hang_regrow_further(s))
        return checkpoint_reach(s, final, minimal, error);
    const bool has_time = clock_ms() < s->end;
    if ((has_time || !s->confirmation.stands) &&
        confirm_tighten(&s->oracle, &s->confirmation, s->history[0], search_best(s->search)->c))
        return back_up(s, false, error);
    if (s->confirmation.stands || !final)
        return 1;

    reducer_note(s, "smaller cases failed during the search, but the judge did not confirm them");
    s->abandoned = true;
    const int r = back_up(s, true, error);
    if (r == 0 && !stop_requested())
        review(s, true, s->progress.tokens <= TELLING_TOKENS);
    return r < 0 ? r : 1;
}
