#include "reduce/reducer.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/parallel.h"

#define TICK_MS 500
#define SAVED_AT_ONCE_BYTES 65536
#define SAVED_BYTES_PER_MS 100
/* A case of this size takes no driver long to build. */
#define QUICK_TOKENS 1200

static uint32_t elapsed_ms(const struct reducer *s)
{
    return (uint32_t)(clock_ms() - s->start);
}

/* Under the lock. */
static void show_progress(struct reducer *s)
{
    s->progress.queries = s->oracle.queries;
    s->progress.builds = s->oracle.builds;
    s->progress.elapsed_ms = elapsed_ms(s);
    if (s->options.on_progress)
        s->options.on_progress(s->options.context, &s->progress);
}

void reducer_report(struct reducer *s, const char *stage)
{
    stats_enter(&s->stats, stage);
    pthread_mutex_lock(&s->oracle.lock);
    s->progress.stage = stage;
    show_progress(s);
    log_debug("%s: %u tokens after %u ms", stage, s->progress.tokens, s->progress.elapsed_ms);
    pthread_mutex_unlock(&s->oracle.lock);
}

/* One trial can take a minute. */
static void tick(struct background *self, void *context)
{
    struct reducer *s = context;
    while (background_sleep(self, TICK_MS)) {
        pthread_mutex_lock(&s->oracle.lock);
        show_progress(s);
        pthread_mutex_unlock(&s->oracle.lock);
    }
}

void reducer_init(struct reducer *s, struct helpers *helpers, const struct kernel_case *c,
                  const struct reduce_options *options, uint64_t start)
{
    *s = (struct reducer){ .options = *options,
                           .scope = stop_current(),
                           .start = start,
                           .end = options->budget_ms ? start + options->budget_ms : UINT64_MAX,
                           .curve = json_array(),
                           .notes = json_array() };
    s->options.jobs = options->jobs ? options->jobs : parallel_cores();
    stats_init(&s->stats);
    oracle_init(&s->oracle, helpers, &s->options, &s->stats);
    s->progress.tokens = s->progress.tokens_before = case_count_tokens(c);
    s->regrowth = (struct regrowth){ .oracle = &s->oracle, .max_tokens = s->progress.tokens };
    scout_begin(&s->scout, &s->oracle, c);
    reducer_report(s, "reproducing");
    background_start(&s->ticker, tick, s);
}

void reducer_clear(struct reducer *s)
{
    background_cancel(&s->ticker);
    warmup_clear(&s->warmup);
    scout_clear(&s->scout);
    background_cancel(&s->cure_finder);
    search_free(s->search);
    candidate_free(s->seed);
    case_free(s->early);
    for (size_t i = 0; i < s->n_history; i++)
        case_free(s->history[i]);
    confirmation_clear(&s->confirmation);
    constructs_clear(&s->cause);
    json_decref(s->twin);
    json_decref(s->curve);
    json_decref(s->notes);
    oracle_clear(&s->oracle);
    stats_clear(&s->stats);
}

void reducer_note(struct reducer *s, const char *note)
{
    json_array_append_new(s->notes, json_text(note));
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

struct kernel_case *reducer_copy_best(struct reducer *s)
{
    pthread_mutex_lock(&s->oracle.lock);
    struct kernel_case *best = case_copy(s->history[s->n_history - 1]);
    pthread_mutex_unlock(&s->oracle.lock);
    return best;
}

uint32_t reducer_count_tokens(struct reducer *s)
{
    pthread_mutex_lock(&s->oracle.lock);
    const uint32_t tokens = s->progress.tokens;
    pthread_mutex_unlock(&s->oracle.lock);
    return tokens;
}

struct reduced_failure reducer_describe(const struct reducer *s, const struct candidate *k)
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
    const struct reduced_failure reduced = reducer_describe(s, k);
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

static void find_cure(struct background *self, void *context)
{
    struct reducer *s = context;
    (void)self;
    AUTO_CANDIDATE *k = confirm_admit(&s->oracle, s->early);
    /* With cores to spare it need not keep the end waiting. */
    s->oracle.lent = MAX(s->oracle.ready / 4, 1);
    if (k)
        s->early_cure = oracle_find_cure(&s->oracle, k, s->oracle.lent);
    s->oracle.lent = 0;
}

/* Any other failure has a signature to tell its cause by. */
static void begin_finding_cure(struct reducer *s, const struct kernel_case *c)
{
    const struct oracle *o = &s->oracle;
    if (s->early || o->failure.outcome != OUTCOME_WRONG || o->failure.signature || o->tries > 1 ||
        case_count_tokens(c) > QUICK_TOKENS)
        return;
    s->early = case_copy(c);
    /* It outlasts this run of the search. */
    background_start_within(&s->cure_finder, s->scope, find_cure, s);
}

/* An application's buffers take seconds to write as text, which would be most of the search. */
static bool is_time_to_save(struct reducer *s, const struct kernel_case *c)
{
    uint64_t bytes = 0;
    for (const struct launch *l = c->launches; l && l < c->launches + c->n_launches; l++)
        for (size_t i = 0; i < l->n_args; i++)
            bytes += l->args[i].size;
    if (bytes > SAVED_AT_ONCE_BYTES && elapsed_ms(s) - s->saved_ms < bytes / SAVED_BYTES_PER_MS)
        return false;
    s->saved_ms = elapsed_ms(s);
    return true;
}

static bool on_adopt(void *context, const struct candidate *adopted)
{
    struct reducer *s = context;
    const struct candidate *best = adopted->grown ? adopted->grown : adopted;
    const uint32_t tokens = case_count_tokens(best->c);
    s->confirmed = false;
    constructs_clear(&s->cause);
    json_array_append_new(s->curve, json_pack("[fi]", elapsed_ms(s) / 1000.0, (int)tokens));
    log_debug("%u tokens after %u ms", tokens, elapsed_ms(s));
    begin_finding_cure(s, best->c);

    AUTO_CASE *expected =
        s->options.on_best && is_time_to_save(s, best->c) ? oracle_expect(best) : NULL;
    pthread_mutex_lock(&s->oracle.lock);
    remember(s, best->c);
    s->progress.tokens = tokens;
    if (expected)
        s->options.on_best(s->options.context, expected);
    pthread_mutex_unlock(&s->oracle.lock);
    s->known = is_known(s, best);
    return !s->known;
}

void reducer_start_from(struct reducer *s, struct candidate *k)
{
    search_free(s->search);
    s->predicate = k->grown ? regrow_predicate(&s->regrowth) : oracle_predicate(&s->oracle);
    on_adopt(s, k);
    s->search = search_new(&s->predicate, k, &s->stats, on_adopt, s);
}

void reducer_start(struct reducer *s, struct candidate *original)
{
    struct candidate *ahead = scout_end(&s->scout, &s->oracle, original);
    warmup_fit(&s->warmup);
    if (!ahead) {
        reducer_start_from(s, original);
        return;
    }
    on_adopt(s, original);
    candidate_free(original);
    for (size_t i = 0; i + 1 < s->scout.n_path; i++) {
        begin_finding_cure(s, s->scout.path[i]);
        pthread_mutex_lock(&s->oracle.lock);
        remember(s, s->scout.path[i]);
        pthread_mutex_unlock(&s->oracle.lock);
    }
    reducer_start_from(s, ahead);
}
