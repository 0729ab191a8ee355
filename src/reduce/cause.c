#include "reduce/cause.h"

#include "base/stop.h"
#include "lang/kinds.h"
#include "reduce/pass.h"

#define TRIALS_MAX 10

static const struct pass standing_in = { .name = "stand-in" };

static bool has_stand_in(const struct construct *c)
{
    const struct node *n = c->node;
    if ((n->kind != NODE_CALL && n->kind != NODE_BINARY) || n->declaration || n->in_macro ||
        n->type->kind != TYPE_NUMBER || !node_enclosing(n, NODE_FUNCTION) ||
        (n->kind == NODE_CALL && builtin_has_effect(n->name)))
        return false;
    FOR_CHILDREN (operand, n)
        if (operand->converted->kind != TYPE_NUMBER)
            return false;
    return c->rank > RANK_COMMON;
}

/* It gives back one operand's lanes, the last of them if there is room for fewer. */
static char *stand_in_for(const struct node *n, const char *name, uint32_t kept)
{
    const struct value_type result = n->type->number, from = node_child(n, kept)->converted->number;
    struct buf text = { 0 };
    buf_addf(&text, "__attribute__((noinline)) %s %s(", n->type->spelling, name);
    FOR_CHILDREN (operand, n)
        buf_addf(&text, "%s p%u%s", operand->converted->spelling, node_position(operand),
                 operand->next ? "," : ")");
    buf_addf(&text, "{ volatile %s r = (%s)(", n->type->spelling, n->type->spelling);
    for (uint32_t lane = 0; lane < result.width; lane++) {
        buf_addf(&text, "%s(%s)p%u", lane > 0 ? "," : "", scalar_name(result.scalar), kept);
        if (from.width > 1)
            buf_addf(&text, ".s%x", from.width - 1 - (result.width - 1 - lane) % from.width);
    }
    buf_adds(&text, "); return r; }");
    return buf_take(&text);
}

static enum trial try_edit(struct oracle *o, const struct analysis *s, const struct edit *e)
{
    atomic_uint ids = 0;
    AUTO_CANDIDATE *k = candidate_new(edits_apply(s, &e, 1, &ids, NULL));
    return oracle_try(o, k);
}

static bool fails_without(struct oracle *o, const struct analysis *s, const struct node *n,
                          uint32_t kept)
{
    AUTO_FREE char *name = analysis_fresh_name(s, "stand_in");
    AUTO_FREE char *helper = stand_in_for(n, name, kept);
    AUTO_BUF operands = { 0 };
    FOR_CHILDREN (operand, n) {
        AUTO_FREE char *text = node_text(s->tree, operand);
        buf_join(&operands, ", ", text);
    }
    const uint32_t start = node_enclosing(n, NODE_FUNCTION)->first;
    AUTO_FREE char *first = token_text(s->tokens, start);
    AUTO_EDITS edits = { .analysis = s, .pass = &standing_in };
    struct edit *e = edit_new(&edits, n->first, kept);
    edit_splice(e, start, start, "%s %s", helper, first);
    edit_splice(e, n->first, n->last, "%s(%s)", name, buf_text(&operands));
    return try_edit(o, s, e) == TRIAL_SAME;
}

/* Mesa sees through volatile, but no compiler through a zero that is known only at the launch. */
static char *hidden(const struct kernel_case *c, const struct type *t, const char *value)
{
    return xasprintf("(%s)((%s)(%s) ^ (%s)(get_work_dim() != %uU))", t->spelling, t->spelling,
                     value, scalar_name(t->number.scalar), c->launches[0].dimensions);
}

static bool is_integral(const struct type *t)
{
    return t->kind == TYPE_NUMBER && !scalar_is_float(t->number.scalar);
}

/* The same call with the same values, but out of the optimiser's sight. */
static enum trial try_hidden(struct oracle *o, const struct analysis *s,
                             const struct kernel_case *c, const struct node *call)
{
    AUTO_BUF operands = { 0 };
    FOR_CHILDREN (operand, call) {
        if (!is_integral(operand->converted) || !is_integral(call->type) || c->n_launches != 1)
            return TRIAL_UNKNOWN;
        AUTO_FREE char *text = node_text(s->tree, operand);
        AUTO_FREE char *masked = hidden(c, operand->converted, text);
        buf_join(&operands, ", ", masked);
    }
    AUTO_FREE char *plain = xasprintf("%s(%s)", call->name, buf_text(&operands));
    AUTO_FREE char *masked = hidden(c, call->type, plain);
    AUTO_EDITS edits = { .analysis = s, .pass = &standing_in };
    struct edit *e = edit_new(&edits, call->first, 0);
    edit_splice(e, call->first, call->last, "(%s)", masked);
    return try_edit(o, s, e);
}

static size_t find_feeder(const struct constructs *c, const struct node *call)
{
    size_t i = 0;
    while (i < c->count && c->items[i].feeds != call)
        i++;
    return i;
}

static bool has_loop(const struct constructs *c)
{
    for (size_t i = 0; i < c->count; i++)
        if (node_is_loop(c->items[i].node))
            return true;
    return false;
}

/*
 * A builtin that is wrong by itself needs no loop, and is wrong on any operands with those values.
 * So one that fails when hidden only carries values through its loop, and one that is cured by it
 * is just one of the many that a sign extension may be folded into.
 */
static void weigh_builtins(struct oracle *o, const struct analysis *s, const struct kernel_case *k,
                           struct constructs *c, uint32_t *trials)
{
    for (size_t i = 0; i < c->count && c->items[0].rank == RANK_BUILTIN && *trials < TRIALS_MAX;
         i++) {
        const struct node *n = c->items[i].node;
        const size_t feeder = find_feeder(c, n);
        if (c->items[i].rank != RANK_BUILTIN || !has_stand_in(&c->items[i]) ||
            (feeder == c->count && !has_loop(c)))
            continue;
        ++*trials;
        const enum trial trial = try_hidden(o, s, k, n);
        if (trial == TRIAL_RIGHT && feeder < c->count)
            constructs_keep_one(c, feeder);
        else if (trial == TRIAL_SAME && has_loop(c))
            constructs_remove(c, i--);
    }
}

/* A sole suspect needs no trial. */
static bool has_rival(const struct constructs *c)
{
    for (size_t i = 1; i < c->count; i++)
        if (c->items[i].rank > RANK_PLAIN && !str_eq(c->items[i].name, c->items[0].name))
            return true;
    return false;
}

void cause_find(struct oracle *o, const struct candidate *k, struct constructs *ret)
{
    constructs_clear(ret);
    const struct tree *tree = candidate_tree(k);
    if (!tree)
        return;
    constructs_find(tree, ret);
    AUTO(analysis_clear) struct analysis analysis;
    candidate_analysis(k, &tree->tokens, &analysis);

    /* A signature names its bug already, and each trial of a hang would take long. */
    uint32_t trials = !analysis.tree || o->failure.signature || o->failure.outcome == OUTCOME_HANG
                          ? TRIALS_MAX
                          : 0;
    weigh_builtins(o, &analysis, k->c, ret, &trials);
    for (size_t i = 0; i < ret->count && ret->items[i].rank == ret->items[0].rank;) {
        const struct node *n = ret->items[i].node;
        bool incidental = false;
        for (uint32_t kept = 0;
             !incidental && trials < TRIALS_MAX && !stop_requested() &&
             kept < node_count_children(n) && has_rival(ret) && has_stand_in(&ret->items[i]);
             kept++, trials++)
            incidental = fails_without(o, &analysis, n, kept);
        if (incidental)
            constructs_remove(ret, i);
        else
            i++;
    }
    constructs_keep_telling(ret);
}
