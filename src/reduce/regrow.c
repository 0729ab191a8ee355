#include "reduce/regrow.h"

#include "base/log.h"
#include "base/parallel.h"
#include "base/stop.h"
#include "reduce/copies.h"
#include "reduce/growth.h"

#define STATEMENTS_TRIED 16
/*
 * A statement counts if this many copies take this many times as long, and a new worker's start.
 * One that is steep is better: it takes so many times what its share of the work explains, or more
 * than even all the work would.
 */
#define PROBE_COPIES 6
#define PROBE_GROWTH 3
#define STEEP_EXCESS 2.5
#define STEEP_GROWTH 7
#define COLD_START_MS 1500
/* While the rest is shrunk: enough to be slow with little else. */
#define SEARCH_COPIES 16

struct probing {
    const struct regrowth *regrowth;
    const struct candidate *slow;
    uint32_t slow_ms, start_ms;
    const struct node **statements; /* the likeliest first */
    size_t count;
    uint32_t ms[STATEMENTS_TRIED];
    struct stop_scope scopes[STATEMENTS_TRIED];
};

static const struct pass repeating = { .name = "regrow" };

static uint64_t tokens_with_copies(const struct candidate *k, const struct node *statement,
                                   uint32_t copies)
{
    return candidate_tree(k)->tokens.count + (uint64_t)(copies - 1) * node_size(statement);
}

static struct candidate *with_copies(const struct regrowth *g, const struct candidate *k,
                                     const struct node *statement, uint32_t copies, bool by_macros)
{
    const struct tree *tree = candidate_tree(k);
    if (tokens_with_copies(k, statement, copies) > g->max_tokens)
        return NULL;
    AUTO(analysis_clear) struct analysis analysis;
    candidate_analysis(k, &tree->tokens, &analysis);
    AUTO_EDITS edits = { .analysis = &analysis, .pass = &repeating };
    struct edit *e = edit_new(&edits, statement->first, 0);
    if (!by_macros)
        edit_repeat(&analysis, e, statement, copies);
    else if (!edit_repeat_by_macros(&analysis, e, statement, copies))
        return NULL;
    atomic_uint ids = 0;
    AUTO_CANDIDATE *grown =
        candidate_new(edits_apply(&analysis, (const struct edit *[]){ e }, 1, &ids, NULL));
    grown->spot = k->spot;
    return oracle_admit(g->oracle, grown) ? MOVE(grown) : NULL;
}

static bool is_repeated(const struct regrowth *g, const struct candidate *k, const struct node *n)
{
    return suspect_is_repeatable(n) && node_size(n) <= g->size &&
           (k->ids[n->first] == g->first_id || k->ids[n->last] == g->last_id);
}

static const struct node *find_repeated(const struct regrowth *g, const struct candidate *k)
{
    if (!candidate_tree(k))
        return NULL;
    FOR_NODES (n, candidate_tree(k))
        if (is_repeated(g, k, n))
            return n;
    return NULL;
}

static struct candidate *spell_out(const struct regrowth *g, const struct candidate *k,
                                   uint32_t copies)
{
    const struct node *statement = find_repeated(g, k);
    return statement ? with_copies(g, k, statement, copies, false) : NULL;
}

struct candidate *regrow_expand(const struct regrowth *g, const struct candidate *k,
                                uint32_t copies)
{
    const struct node *statement = find_repeated(g, k);
    if (!statement)
        return NULL;
    const uint64_t spelled_tokens = tokens_with_copies(k, statement, copies);
    AUTO_CANDIDATE *brief = with_copies(g, k, statement, copies, true);
    const struct predicate p = oracle_predicate(g->oracle);
    const bool is_better = brief && case_count_tokens(brief->c) < spelled_tokens &&
                           p.test(p.context, &brief, 1) == 0 && brief->trial == TRIAL_SAME;
    return is_better ? MOVE(brief) : with_copies(g, k, statement, copies, false);
}

static uint32_t steep_ms(const struct probing *p, size_t i)
{
    const struct node *n = p->statements[i];
    const double share = suspect_calls_own_function(n)
                             ? 1
                             : (double)node_size(n) / candidate_tree(p->slow)->tokens.count;
    const double growth =
        suspicion_of(n) == SUSPICION_BARRIER
            ? STEEP_EXCESS
            : MIN(MAX(STEEP_EXCESS * (1 + (PROBE_COPIES - 1) * share), PROBE_GROWTH), STEEP_GROWTH);
    return (uint32_t)(growth * p->slow_ms) + p->start_ms;
}

static void probe(void *context, size_t i)
{
    struct probing *p = context;
    struct stop_scope *scope = &p->scopes[i];
    stop_enter(scope);
    AUTO_CANDIDATE *k =
        stop_requested() ? NULL
                         : with_copies(p->regrowth, p->slow, p->statements[i], PROBE_COPIES, false);
    p->ms[i] = k ? growth_time(p->regrowth->oracle, k, steep_ms(p, i)) : 0;
    stop_leave(scope);
    if (k)
        log_debug("copies of %u tokens take %u ms", node_size(p->statements[i]), p->ms[i]);
    for (size_t later = i + 1; p->ms[i] == steep_ms(p, i) && later < p->count; later++)
        p->scopes[later].stopped = true;
}

/* The first that is steep, or else the first that counts; NULL if there is none. */
static const struct node *choose_statement(const struct probing *p, bool *ret_is_steep)
{
    const struct node *counts = NULL;
    for (size_t i = 0; i < p->count; i++) {
        *ret_is_steep = p->ms[i] >= steep_ms(p, i);
        if (*ret_is_steep)
            return p->statements[i];
        if (!counts && p->ms[i] >= PROBE_GROWTH * p->slow_ms + p->start_ms)
            counts = p->statements[i];
    }
    return counts;
}

static int by_suspicion(const void *a, const void *b)
{
    const struct node *x = *(const struct node *const *)a, *y = *(const struct node *const *)b;
    if (suspicion_of(x) != suspicion_of(y))
        return suspicion_of(x) > suspicion_of(y) ? -1 : 1;
    if (node_size(x) != node_size(y))
        return node_size(x) < node_size(y) ? -1 : 1;
    return x < y ? -1 : 1;
}

static void list_statements(const struct tree *tree, enum suspicion least, struct probing *p)
{
    FOR_NODES (n, tree) {
        bool listed = !suspect_is_repeatable(n) || n->in_macro ||
                      is_repeated(p->regrowth, p->slow, n) || suspicion_of(n) < least;
        for (size_t i = 0; !listed && i < p->count; i++)
            listed = node_same_tokens(tree, n, p->statements[i]);
        if (!listed)
            *PUSH(p->statements, p->count) = n;
    }
    if (p->count > 0)
        qsort(p->statements, p->count, sizeof(const struct node *), by_suspicion);
    p->count = MIN(p->count, STATEMENTS_TRIED);
}

static uint32_t copies_for_search(const struct regrowth *g, const struct candidate *k,
                                  const struct node *statement)
{
    const uint32_t room = g->max_tokens - candidate_tree(k)->tokens.count;
    return MIN(SEARCH_COPIES, 1 + room / node_size(statement));
}

/* A new search numbers the tokens from 0. */
static struct candidate *start_with(struct regrowth *g, const struct candidate *slow,
                                    const struct node *statement)
{
    const struct regrowth before = *g;
    g->first_id = statement->first;
    g->last_id = statement->last;
    g->size = node_size(statement);
    g->copies = copies_for_search(g, slow, statement);
    AUTO_CANDIDATE *k = candidate_new(case_copy(slow->c));
    k->spot = slow->spot;
    candidate_number(k);
    const struct predicate p = regrow_predicate(g);
    if (p.read(p.context, k) && p.admit(p.context, k))
        return MOVE(k);
    *g = before;
    return NULL;
}

struct candidate *regrow_find(struct regrowth *g, const struct candidate *slow, uint32_t slow_ms,
                              enum suspicion least)
{
    const struct tree *tree = candidate_tree(slow);
    const uint32_t start_ms = g->oracle->in_clones ? 0 : COLD_START_MS;
    if (!tree)
        return NULL;
    struct probing p = { .regrowth = g, .slow = slow, .slow_ms = slow_ms, .start_ms = start_ms };
    list_statements(tree, least, &p);
    AUTO_FREE const struct node **statements = p.statements;
    if (!statements)
        return NULL;
    parallel_for(p.count, g->oracle->options->jobs, probe, &p);
    bool is_steep = false;
    const struct node *found = choose_statement(&p, &is_steep);
    struct candidate *k = found ? start_with(g, slow, found) : NULL;
    /* With such copies in it, a candidate is either quick or far too slow. */
    if (k && is_steep && suspicion_of(found) == SUSPICION_BARRIER &&
        g->oracle->patience.least_ms == HANG_PATIENCE_WARM_MS)
        g->oracle->patience.least_ms /= 2;
    return k;
}

struct candidate *regrow_top_up(struct regrowth *g, const struct candidate *k)
{
    const struct node *statement = k->grown ? find_repeated(g, k) : NULL;
    return statement && copies_for_search(g, k, statement) > g->copies ? start_with(g, k, statement)
                                                                       : NULL;
}

static bool read_bare(void *context, struct candidate *k)
{
    const struct predicate p = oracle_predicate(((struct regrowth *)context)->oracle);
    return p.read(p.context, k);
}

/* The passes want the trace of the candidate itself. */
static bool admit_grown(void *context, struct candidate *k)
{
    const struct regrowth *g = context;
    const struct predicate p = oracle_predicate(g->oracle);
    k->grown = spell_out(g, k, g->copies);
    return k->grown && p.admit(p.context, k);
}

static int test_grown(void *context, struct candidate *const *batch, size_t count)
{
    const struct predicate p = oracle_predicate(((struct regrowth *)context)->oracle);
    int r = 0;
    for (size_t i = 0; r == 0 && i < count; i++) {
        r = p.test(p.context, &batch[i]->grown, 1);
        batch[i]->trial = batch[i]->grown->trial;
    }
    return r;
}

static struct terms one_at_a_time(void *context)
{
    const struct predicate p = oracle_predicate(((struct regrowth *)context)->oracle);
    struct terms terms = p.terms(p.context);
    terms.batch = 1;
    return terms;
}

/* An edit of the repeated statement gains more than the search can see, so it settles for less. */
struct predicate regrow_predicate(struct regrowth *g)
{
    const double least_share = oracle_predicate(g->oracle).least_share / 4;
    return (struct predicate){ g, read_bare, admit_grown, test_grown, one_at_a_time, least_share };
}

struct seed {
    const struct regrowth *regrowth;
    const struct candidate *candidate;
};

static struct candidate *grow_seed(const void *context, uint32_t copies)
{
    const struct seed *s = context;
    return spell_out(s->regrowth, s->candidate, copies);
}

uint32_t regrow_estimate(const struct regrowth *g, const struct candidate *k)
{
    const struct growth growth = growth_measure(g->oracle, grow_seed, &(struct seed){ g, k }, 1);
    return growth.power > 0 ? growth.amount : MAX(growth.amount, g->copies);
}
