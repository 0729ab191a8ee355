/*
 * Keeps only what has flowed into the wrong output. Then cuts that flow wherever much hangs on
 * little: the uses of a variable, or of some that feed each other, become the values that the
 * checker saw, and all that only they needed goes. One edit can thus remove a whole computation,
 * however it is woven among the rest.
 */
#include "reduce/cycles.h"
#include "reduce/passes/list.h"

/* For less, the passes that take one statement at a time do as well. */
#define LEAST_SHARE 0.2
#define CUTS_OFFERED 12

struct slicer {
    const struct analysis *s;
    struct flow flow;
    struct cycles cycles;
    uint32_t output;     /* the holder that is wrong */
    bool *cut, *reached; /* by holder */
    bool *needed;        /* by statement's node */
};

/* Without the cycle of that holder, if it is one. Returns the tokens that go. */
static uint32_t mark_needed(struct slicer *c, uint32_t cut)
{
    const struct node *nodes = c->s->tree->nodes;
    for (size_t i = 0; i < c->s->tree->n_nodes; i++) {
        c->cut[i] = cut != FLOW_SEEN && c->cycles.of[i] == c->cycles.of[cut];
        c->reached[i] = i == FLOW_SEEN || i == c->output;
        c->needed[i] = false;
    }
    flow_reach(&c->flow, c->cut, c->reached);
    const struct flow_statement *all = c->flow.statements;
    for (size_t i = 0; i < c->flow.n_statements; i++)
        c->needed[all[i].node - nodes] |= c->reached[all[i].sets];
    uint32_t gain = 0;
    for (size_t i = 0; i < c->flow.n_statements; i++)
        if (!c->needed[all[i].node - nodes] && (i == 0 || all[i].node != all[i - 1].node))
            gain += node_size(all[i].node);
    return gain;
}

/* Sweeping takes the declarations, and the loops and branches that are left empty. */
static struct edit *offer(const struct slicer *c, struct edits *out, uint32_t anchor)
{
    const struct analysis *s = c->s;
    struct edit *e = edit_new(out, anchor, 0);
    for (size_t i = 0; i < c->flow.n_statements; i++) {
        const struct node *n = c->flow.statements[i].node;
        if (c->needed[n - s->tree->nodes] || n->in_macro)
            continue;
        if (n->kind == NODE_STATEMENT)
            edit_delete_statement(e, s->tokens, n);
        else if (n->kind == NODE_VARIABLE && node_is_number_value(n->init) &&
                 n->parent->parent->kind == NODE_BLOCK)
            edit_make_constant(e, s, n->init, true, 1);
    }
    FOR_NODES (n, s->tree)
        if (n->kind == NODE_NAME && n->declaration &&
            c->cut[flow_holder(&c->flow, n->declaration)] && !node_is_loop(node_holder(n)) &&
            node_is_number_value(node_access(n)))
            edit_make_constant(e, s, node_access(n), true, 1);
    return e;
}

/* The first variable of the heaviest cycle that is lighter than that; or NULL. */
static const struct node *heaviest_below(const struct slicer *c, double limit, uint32_t *ret_tokens)
{
    const struct node *found = NULL;
    *ret_tokens = 0;
    FOR_NODES (n, c->s->tree) {
        const uint32_t tokens = c->cycles.tokens[c->cycles.of[n - c->s->tree->nodes]];
        if (tokens > *ret_tokens && tokens < limit && n->at != NO_TOKEN) {
            found = n;
            *ret_tokens = tokens;
        }
    }
    return found;
}

static void propose_cuts(struct slicer *c, struct edits *out, uint32_t size)
{
    double limit = UINT32_MAX;
    for (size_t i = 0; i < CUTS_OFFERED; i++) {
        uint32_t tokens;
        const struct node *holder = heaviest_below(c, limit, &tokens);
        if (!holder || tokens < LEAST_SHARE * size)
            return;
        mark_needed(c, (uint32_t)(holder - c->s->tree->nodes));
        offer(c, out, holder->at);
        /* Cuts that leave about as much are about the same. */
        limit = tokens - MAX((double)size - tokens, 0) / 4;
    }
}

static void propose(const struct analysis *s, struct edits *out)
{
    const struct node *kernel = s->spot.in_argument && s->c->n_launches == 1
                                    ? tree_function(s->tree, s->c->launches[0].kernel)
                                    : NULL;
    const struct node *output = kernel ? node_child(kernel, s->spot.argument) : NULL;
    const size_t n = s->tree->n_nodes;
    AUTO_FREE bool *marks = xcalloc(3 * n, sizeof *marks);
    struct slicer c = { .s = s, .cut = marks, .reached = marks + n, .needed = marks + 2 * n };
    flow_find(s, &c.flow);
    c.output = output ? flow_holder(&c.flow, output) : FLOW_SEEN;
    /* Any store of a kernel's may be what crashes. */
    FOR_NODES (p, s->tree)
        if (!output && p->kind == NODE_PARAMETER && analysis_is_entry(s, p->parent))
            flow_expose(&c.flow, p);

    const uint32_t gain = mark_needed(&c, FLOW_SEEN);
    cycles_find(&c.flow, c.reached, &c.cycles);
    if (output && gain >= LEAST_SHARE * s->tokens->count)
        offer(&c, out, NO_TOKEN)->risk = 0.1;
    propose_cuts(&c, out, s->tokens->count - MIN(gain, s->tokens->count));
    cycles_clear(&c.cycles);
    flow_clear(&c.flow);
}

const struct pass pass_slice = { "slice", propose, NEEDS_TREE, .hazard = 2, .density = 0.3 };
