/*
 * Deletes the stores to a group of variables, and repairs their uses by observed values. A group is
 * a variable with all that are computed from it, so the others keep their values; or just those
 * that feed each other. One edit can thus cut from a large kernel a whole computation that has
 * nothing to do with the failure, however it is woven among the rest.
 */
#include <math.h>

#include "reduce/passes/list.h"

/* In a smaller kernel, queries are cheap and nearly everything depends on everything. */
#define LEAST_TOKENS 5000
#define LEAST_SHARE 0.2
#define EDITS_MAX 8

struct offers {
    struct edits *out;
    uint32_t gains[EDITS_MAX];
    size_t count;
};

static size_t index_of(const struct analysis *s, const struct node *n)
{
    return (size_t)(n - s->tree->nodes);
}

/* The variable that the node declares or stores to; NULL if there is none. */
static const struct node *variable_set_by(const struct node *n)
{
    const struct node *target = node_store_target(n);
    const struct node *v = target ? lvalue_variable(target) : n;
    return v && v->kind == NODE_VARIABLE ? v : NULL;
}

/* Marks, by node, the variable and all that depend on it. Returns how many they are. */
static size_t mark_dependents(const struct analysis *s, const struct node *first, bool *group)
{
    AUTO_FREE bool *visited = xcalloc(s->tree->n_nodes, sizeof *visited);
    AUTO_FREE const struct node **queue = NULL;
    size_t count = 0;
    *PUSH(queue, count) = first;
    group[index_of(s, first)] = true;
    for (size_t i = 0; i < count; i++) {
        FOR_USES (use, s, queue[i]) {
            const struct node *holder = node_holder(use);
            if (visited[index_of(s, holder)])
                continue;
            visited[index_of(s, holder)] = true;
            FOR_SUBTREE (n, holder) {
                const struct node *v = variable_set_by(n);
                if (v && !group[index_of(s, v)]) {
                    group[index_of(s, v)] = true;
                    *PUSH(queue, count) = v;
                }
            }
        }
    }
    return count;
}

/* Whether it is a statement or an initialiser that does no more than set one of the group. */
static bool belongs(const struct analysis *s, const struct node *n, const bool *group)
{
    const bool initialiser = n->parent && n->parent->init == n && node_is_number_value(n);
    const struct node *v = n->kind == NODE_STATEMENT ? variable_set_by(n->child)
                           : initialiser             ? variable_set_by(n->parent)
                                                     : NULL;
    return v && !n->in_macro && group[index_of(s, v)];
}

/* Sweeping takes the declarations, and the loops and branches that are left empty. */
static void cut(const struct analysis *s, struct edit *e, const bool *group)
{
    for (const struct node *n = s->tree->nodes; n < s->tree->nodes->end; n++) {
        const bool used =
            n->kind == NODE_NAME && n->declaration && group[index_of(s, n->declaration)];
        if (belongs(s, n, group)) {
            if (n->kind == NODE_STATEMENT)
                edit_delete_statement(e, s->tokens, n);
            else
                edit_make_constant(e, s, n, true, 1);
            n = n->end - 1;
        } else if (used && !node_is_loop(node_holder(n)) && node_is_number_value(node_access(n))) {
            edit_make_constant(e, s, node_access(n), true, 1);
        }
    }
}

static void offer(const struct analysis *s, struct offers *offers, const struct node *v,
                  const bool *group, uint64_t variant)
{
    const uint32_t size = s->tokens->count;
    uint32_t gain = 0;
    FOR_NODES (n, s->tree)
        gain += belongs(s, n, group) ? node_size(n) : 0;
    /* Groups that leave about as much are about the same. */
    bool novel = gain >= LEAST_SHARE * size && offers->count < EDITS_MAX;
    for (size_t i = 0; i < offers->count; i++)
        novel &= fabs((double)gain - offers->gains[i]) > ((double)size - offers->gains[i]) / 8;
    if (!novel)
        return;
    offers->gains[offers->count++] = gain;
    cut(s, edit_new(offers->out, v->at, variant), group);
}

static void propose(const struct analysis *s, struct edits *out)
{
    if (s->tokens->count < LEAST_TOKENS)
        return;
    const size_t n_nodes = s->tree->n_nodes;
    AUTO_FREE bool *group = xcalloc(n_nodes, sizeof *group);
    AUTO_FREE size_t *reach = xcalloc(n_nodes, sizeof *reach);
    FOR_NODES (v, s->tree)
        if (v->kind == NODE_VARIABLE && v->at != NO_TOKEN)
            reach[index_of(s, v)] = mark_dependents(s, v, memset(group, 0, n_nodes));

    struct offers offers = { .out = out };
    for (size_t v = 0; v < n_nodes && offers.count < EDITS_MAX; v++) {
        const size_t own = reach[v];
        if (own == 0)
            continue;
        mark_dependents(s, &s->tree->nodes[v], memset(group, 0, n_nodes));
        offer(s, &offers, &s->tree->nodes[v], group, 0);
        /* A dependent that reaches as many variables reaches this one too. */
        for (size_t i = 0; i < n_nodes; i++) {
            group[i] &= reach[i] == own;
            reach[i] = group[i] ? 0 : reach[i];
        }
        offer(s, &offers, &s->tree->nodes[v], group, 1);
    }
}

const struct pass pass_dependents = { "dependents", propose, NEEDS_TREE, .hazard = 0.1,
                                      .density = 0.3 };
