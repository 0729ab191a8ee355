#include "reduce/regrow.h"

#include "base/log.h"
#include "base/parallel.h"
#include "base/stop.h"
#include "reduce/copies.h"
#include "reduce/growth.h"

#define STATEMENTS_TRIED 16
/*
 * A statement counts if this many copies take this many times as long, and a new worker's start.
 * One that is steep is better: a call that holds all the work grows only as its copies do.
 */
#define PROBE_COPIES 6
#define PROBE_GROWTH 3
#define STEEP_GROWTH 7
#define COLD_START_MS 1500
/* While the rest is shrunk: enough to be slow with little else. */
#define SEARCH_COPIES 16
/* Whatever takes longer than this is still far from the short deadline. */
#define SLOW_MS 3000

struct probing {
    const struct regrowth *regrowth;
    const struct candidate *slow;
    uint32_t deadline_ms;
    const struct node **statements; /* the likeliest first */
    size_t count;
    uint32_t ms[STATEMENTS_TRIED];
    struct stop_scope scopes[STATEMENTS_TRIED];
};

static const struct pass repeating = { .name = "regrow" };

static bool is_repeatable(const struct node *n)
{
    return n->kind == NODE_IF || n->kind == NODE_SWITCH || n->kind == NODE_STATEMENT ||
           node_is_loop(n);
}

static struct candidate *with_copies(const struct regrowth *g, const struct candidate *k,
                                     const struct node *statement, uint32_t copies, bool by_macros)
{
    const struct tree *tree = candidate_tree(k);
    if (tree->tokens.count + (uint64_t)(copies - 1) * node_size(statement) > g->max_tokens)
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
    return is_repeatable(n) && node_size(n) <= g->size &&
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
    AUTO_CANDIDATE *spelled = spell_out(g, k, copies);
    AUTO_CANDIDATE *brief = spelled ? with_copies(g, k, find_repeated(g, k), copies, true) : NULL;
    const struct predicate p = oracle_predicate(g->oracle);
    const bool is_better = brief && case_count_tokens(brief->c) < case_count_tokens(spelled->c) &&
                           p.test(p.context, &brief, 1) == 0 && brief->trial == TRIAL_SAME;
    return is_better ? MOVE(brief) : MOVE(spelled);
}

static void probe(void *context, size_t i)
{
    struct probing *p = context;
    struct stop_scope *scope = &p->scopes[i];
    stop_enter(scope);
    AUTO_CANDIDATE *k =
        stop_requested() ? NULL
                         : with_copies(p->regrowth, p->slow, p->statements[i], PROBE_COPIES, false);
    p->ms[i] = k ? growth_time(p->regrowth->oracle, k, p->deadline_ms) : 0;
    stop_leave(scope);
    log_debug("copies of %u tokens take %u ms", node_size(p->statements[i]), p->ms[i]);
    for (size_t later = i + 1; p->ms[i] == p->deadline_ms && later < p->count; later++)
        p->scopes[later].stopped = true;
}

/* The first statement whose copies took that long; NULL if there is none. */
static const struct node *first_as_slow(const struct probing *p, uint32_t ms)
{
    for (size_t i = 0; i < p->count; i++)
        if (p->ms[i] >= ms)
            return p->statements[i];
    return NULL;
}

/* Paths multiply, and plain arithmetic only adds up. */
static bool may_branch(const struct node *statement)
{
    FOR_SUBTREE (n, statement)
        if (n->condition || node_is_loop(n) || (n->kind == NODE_CALL && n->declaration))
            return true;
    return false;
}

static int by_promise(const void *a, const void *b)
{
    const struct node *x = *(const struct node *const *)a, *y = *(const struct node *const *)b;
    if (may_branch(x) != may_branch(y))
        return may_branch(x) ? -1 : 1;
    if (node_size(x) != node_size(y))
        return node_size(x) < node_size(y) ? -1 : 1;
    return x < y ? -1 : 1;
}

static void list_statements(const struct tree *tree, struct probing *p)
{
    FOR_NODES (n, tree) {
        bool listed = !is_repeatable(n) || n->in_macro || is_repeated(p->regrowth, p->slow, n);
        for (size_t i = 0; !listed && i < p->count; i++)
            listed = node_same_tokens(tree, n, p->statements[i]);
        if (!listed)
            *PUSH(p->statements, p->count) = n;
    }
    if (p->count > 0)
        qsort(p->statements, p->count, sizeof(const struct node *), by_promise);
    p->count = MIN(p->count, STATEMENTS_TRIED);
}

/* A new search numbers the tokens from 0. */
static struct candidate *start_with(struct regrowth *g, const struct candidate *slow,
                                    const struct node *statement)
{
    const uint32_t tokens = candidate_tree(slow)->tokens.count;
    const struct regrowth before = *g;
    g->first_id = statement->first;
    g->last_id = statement->last;
    g->size = node_size(statement);
    g->copies = MIN(SEARCH_COPIES, 1 + (g->max_tokens - tokens) / g->size);
    AUTO_CANDIDATE *k = candidate_new(case_copy(slow->c));
    k->spot = slow->spot;
    candidate_number(k);
    const struct predicate p = regrow_predicate(g);
    if (p.read(p.context, k) && p.admit(p.context, k))
        return MOVE(k);
    *g = before;
    return NULL;
}

struct candidate *regrow_find(struct regrowth *g, const struct candidate *slow)
{
    const struct tree *tree = candidate_tree(slow);
    const uint32_t limit_ms = MIN(deadline_of_case(slow->c), SLOW_MS);
    const uint32_t slow_ms = tree ? growth_time(g->oracle, slow, limit_ms) : 0;
    const uint32_t start_ms = g->oracle->in_clones ? 0 : COLD_START_MS;
    log_debug("as it is, it takes %u ms", slow_ms);
    if (slow_ms == 0 || slow_ms == limit_ms)
        return NULL;
    struct probing p = { .regrowth = g,
                         .slow = slow,
                         .deadline_ms = STEEP_GROWTH * slow_ms + start_ms };
    list_statements(tree, &p);
    AUTO_FREE const struct node **statements = p.statements;
    if (!statements)
        return NULL;
    parallel_for(p.count, g->oracle->options->jobs, probe, &p);
    const struct node *found =
        first_as_slow(&p, p.deadline_ms) ?: first_as_slow(&p, PROBE_GROWTH * slow_ms + start_ms);
    return found ? start_with(g, slow, found) : NULL;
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
