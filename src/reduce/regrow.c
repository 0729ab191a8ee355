#include "reduce/regrow.h"

#include <math.h>

#include "base/log.h"
#include "base/parallel.h"
#include "reduce/pass.h"

#define STATEMENTS_TRIED 12
/* Shorter than this, and a new worker's first build would pass for a hang. */
#define PROBE_DEADLINE_MS 3000
/* What doubling the repeats must multiply the time by. */
#define GROWTH_MIN 1.15
/* Growth by this much for each repeat is taken to be exponential, and less to be a power. */
#define GROWTH_EXPONENTIAL 1.5
/* Aim well beyond the deadline, so that a faster machine sees the hang too. */
#define MARGIN 3

struct probe {
    const struct node *statement;
    double growth; /* by one repeat; a lower bound if that outlasted its deadline */
};

struct regrowth {
    struct oracle *oracle;
    const struct scene *scene;
    uint32_t slow_ms, limit_ms, max_tokens;
    struct probe *probes;
    size_t n_probes;
};

static const struct pass repeating = { .name = "regrow" };

/* NULL if that makes it invalid. */
static struct candidate *with_repeats(const struct regrowth *g, const struct node *statement,
                                      uint32_t repeats)
{
    AUTO_FREE char *text = node_text(g->scene->tree, statement);
    AUTO_BUF run = { 0 };
    for (uint32_t i = 0; i <= repeats; i++)
        buf_addf(&run, "%s ", text);
    AUTO_EDITS edits = { .scene = g->scene, .pass = &repeating };
    struct edit *e = edit_new(&edits, statement->first, 0);
    edit_splice(e, statement->first, statement->last,
                statement->parent->kind == NODE_BLOCK ? "%s" : "{ %s }", buf_text(&run));
    atomic_uint ids = 0;
    AUTO_CANDIDATE *k =
        candidate_new(edits_apply(g->scene, (const struct edit *[]){ e }, 1, &ids, NULL));
    k->spot = g->scene->spot;
    const struct predicate p = oracle_predicate(g->oracle);
    return p.read(p.context, k) && p.admit(p.context, k) ? MOVE(k) : NULL;
}

/* How long the phase that hangs takes: the deadline if it does not end, and 0 if it fails. */
static uint32_t time_of(struct oracle *o, const struct candidate *k, uint32_t deadline_ms)
{
    AUTO_EXECUTION *e = NULL;
    if (oracle_run(o, (struct job){ .c = k->c, .deadline_ms = deadline_ms }, &e, NULL) < 0)
        return 0;
    if (e->outcome != OUTCOME_PASS)
        return e->outcome == OUTCOME_HANG && e->phase == o->failure.phase ? deadline_ms : 0;
    return MIN(o->failure.phase == PHASE_BUILD ? e->build_ms : e->total_ms - e->build_ms,
               deadline_ms - 1);
}

static void try_probe(void *context, size_t i)
{
    const struct regrowth *g = context;
    AUTO_CANDIDATE *k = with_repeats(g, g->probes[i].statement, 1);
    if (k)
        g->probes[i].growth =
            (double)time_of(g->oracle, k, MAX(PROBE_DEADLINE_MS, 3 * g->slow_ms)) / g->slow_ms;
    log_debug("repeating %u tokens: %.2f times slower", node_size(g->probes[i].statement),
              g->probes[i].growth);
}

/* Branches, loops and calls multiply a compiler's work; other statements only add to it. */
static void list_probes(struct regrowth *g)
{
    for (uint32_t simple = 0; simple < 2; simple++) {
        FOR_NODES (n, g->scene->tree) {
            const bool branches = n->kind == NODE_IF || n->kind == NODE_SWITCH || node_is_loop(n) ||
                                  (n->kind == NODE_STATEMENT && n->child->declaration);
            if (g->n_probes < STATEMENTS_TRIED &&
                (simple ? n->kind == NODE_STATEMENT && !branches : branches))
                PUSH(g->probes, g->n_probes)->statement = n;
        }
    }
}

static int by_growth_per_token(const void *a, const void *b)
{
    const struct probe *x = a, *y = b;
    const double left = log(MAX(x->growth, 1)) / node_size(x->statement);
    const double right = log(MAX(y->growth, 1)) / node_size(y->statement);
    return left > right ? -1 : left < right;
}

/* The repeats that would take `shortfall` times longer, if half as many take `factor` times less.
 */
static double extrapolate(uint32_t repeats, double factor, double shortfall)
{
    const double steps = log(shortfall) / log(factor), half = repeats / 2.0;
    return pow(factor, 1 / half) >= GROWTH_EXPONENTIAL ? repeats + steps * half
                                                       : repeats * exp2(steps);
}

/* Doubles the repeats while the time keeps growing, up to the usual deadline. */
static struct candidate *climb(const struct regrowth *g, const struct probe *probe)
{
    const uint32_t room = (g->max_tokens - g->scene->tokens->count) / node_size(probe->statement);
    const double wanted_ms = (double)MARGIN * DEADLINE_RETRY_MS / DEADLINE_DEFAULT_MS * g->limit_ms;
    double before_ms = probe->growth * g->slow_ms;
    for (uint32_t repeats = 2; repeats <= room; repeats *= 2) {
        AUTO_CANDIDATE *k = with_repeats(g, probe->statement, repeats);
        const uint32_t ms = k ? time_of(g->oracle, k, 2 * g->limit_ms) : 0;
        log_debug("%u repeats take %u ms", repeats, ms);
        if (ms < GROWTH_MIN * before_ms)
            return NULL;
        if (ms >= g->limit_ms) {
            const double needed = ceil(extrapolate(repeats, ms / before_ms, wanted_ms / ms));
            return needed <= room ? with_repeats(g, probe->statement, (uint32_t)needed) : NULL;
        }
        before_ms = ms;
    }
    return NULL;
}

struct candidate *regrow_hang(struct oracle *o, const struct candidate *slow, uint32_t max_tokens)
{
    const struct tree *tree = candidate_tree(slow);
    struct regrowth g = { .oracle = o,
                          .limit_ms =
                              slow->c->time_limit_ms ? slow->c->time_limit_ms : DEADLINE_DEFAULT_MS,
                          .max_tokens = max_tokens };
    g.slow_ms = tree && tree->tokens.count < max_tokens ? time_of(o, slow, g.limit_ms) : 0;
    if (g.slow_ms == 0 || g.slow_ms == g.limit_ms)
        return NULL;
    AUTO(scene_clear) struct scene scene;
    candidate_scene(slow, &tree->tokens, &scene);
    g.scene = &scene;
    list_probes(&g);
    AUTO_FREE struct probe *probes = g.probes;
    if (!probes)
        return NULL;
    parallel_for(g.n_probes, o->options->jobs, try_probe, &g);
    qsort(probes, g.n_probes, sizeof *probes, by_growth_per_token);

    struct candidate *k = NULL;
    for (size_t i = 0; !k && i < g.n_probes && probes[i].growth > 1; i++)
        k = climb(&g, &probes[i]);
    return k;
}
