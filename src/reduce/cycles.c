#include "reduce/cycles.h"

#define NO_CYCLE UINT32_MAX

/* Tarjan's search for strong components, with a stack of its own. */
struct walk {
    const struct flow *flow;
    struct cycles *cycles;
    const bool *is_end;
    uint32_t *order, *lowest, *next_need, *open, *path;
    uint32_t *closed; /* the holders, by their cycles */
    uint32_t n_seen, n_open, depth, n_closed;
};

static void enter(struct walk *w, uint32_t holder)
{
    w->order[holder] = w->lowest[holder] = ++w->n_seen;
    w->open[w->n_open++] = w->path[w->depth++] = holder;
    w->cycles->of[holder] = NO_CYCLE;
}

static void step(struct walk *w)
{
    const uint32_t at = w->path[w->depth - 1];
    const struct flow_needs *needs = &w->flow->needs[at];
    uint32_t *of = w->cycles->of;
    if (w->next_need[at] < needs->count) {
        const uint32_t needed = needs->items[w->next_need[at]++];
        if (!w->is_end[needed] && !w->order[needed])
            enter(w, needed);
        else if (!w->is_end[needed] && of[needed] == NO_CYCLE)
            w->lowest[at] = MIN(w->lowest[at], w->order[needed]);
        return;
    }
    if (w->lowest[at] == w->order[at]) {
        while (of[at] == NO_CYCLE)
            of[w->closed[w->n_closed++] = w->open[--w->n_open]] = w->cycles->count;
        w->cycles->count++;
    }
    if (--w->depth > 0)
        w->lowest[w->path[w->depth - 1]] = MIN(w->lowest[w->path[w->depth - 1]], w->lowest[at]);
}

/* The nearest cycle that both hang on. All hang on NO_CYCLE in the end. */
static uint32_t meet(const uint32_t *hangs_on, uint32_t a, uint32_t b)
{
    while (a != b)
        *(a < b ? &a : &b) = hangs_on[MIN(a, b)];
    return a;
}

static void weigh(const struct walk *w, const bool *reached)
{
    const struct flow *f = w->flow;
    struct cycles *c = w->cycles;
    AUTO_FREE uint32_t *hangs_on = xcalloc(c->count, sizeof *hangs_on);
    AUTO_FREE bool *is_used = xcalloc(c->count, sizeof *is_used);
    for (uint32_t i = 0; i < c->count; i++)
        hangs_on[i] = NO_CYCLE;
    for (uint32_t i = w->n_closed; i-- > 0;) {
        const uint32_t holder = w->closed[i], user = c->of[holder];
        for (size_t k = 0; reached[holder] && k < f->needs[holder].count; k++) {
            const uint32_t needed = f->needs[holder].items[k], cycle = c->of[needed];
            if (w->is_end[needed] || cycle == user)
                continue;
            hangs_on[cycle] = is_used[cycle] ? meet(hangs_on, hangs_on[cycle], user) : user;
            is_used[cycle] = true;
        }
    }
    c->tokens = xcalloc(c->count, sizeof *c->tokens);
    for (size_t i = 0; i < f->n_statements; i++)
        c->tokens[c->of[f->statements[i].sets]] += node_size(f->statements[i].node);
    for (uint32_t i = 0; i < c->count; i++) {
        c->tokens[i] = is_used[i] ? c->tokens[i] : 0;
        if (hangs_on[i] != NO_CYCLE)
            c->tokens[hangs_on[i]] += c->tokens[i];
    }
}

void cycles_find(const struct flow *f, const bool *reached, struct cycles *ret)
{
    const size_t n = f->analysis->tree->n_nodes;
    AUTO_FREE bool *is_end = xcalloc(n, sizeof *is_end);
    FOR_NODES (p, f->analysis->tree)
        if (p->kind == NODE_PARAMETER && p->parent->is_kernel && p->type->kind != TYPE_NUMBER)
            is_end[flow_holder(f, p)] = true;
    *ret = (struct cycles){ .of = xcalloc(n, sizeof *ret->of) };
    AUTO_FREE uint32_t *room = xcalloc(6 * n, sizeof *room);
    struct walk w = { .flow = f,
                      .cycles = ret,
                      .is_end = is_end,
                      .order = room,
                      .lowest = room + n,
                      .next_need = room + 2 * n,
                      .open = room + 3 * n,
                      .path = room + 4 * n,
                      .closed = room + 5 * n };
    for (uint32_t i = 0; i < n; i++) {
        if (!w.order[i])
            enter(&w, i);
        while (w.depth > 0)
            step(&w);
    }
    weigh(&w, reached);
}

void cycles_clear(struct cycles *c)
{
    free(c->of);
    free(c->tokens);
}
