#include "check/sequence.h"

#include <string.h>

#include "lang/expression.h"

/* More than this many are not watched, but doubted outright. */
#define SUSPECTS_MAX 100000
/* Of one operator's or call's operands. */
#define OPERANDS_MAX 64

enum effect {
    READS_MEMORY = 1 << 0,
    CALLS_A_WRITER = 1 << 1,
    ASSIGNS = 1 << 2, /* to more than a plain name, which clang follows itself */
    STORES = 1 << 3,  /* to what a caller may see */
    SURVEYED = 1 << 4,
};

struct survey {
    struct check *check;
    uint8_t *effects; /* for each node, with all below it */
    bool *is_lent;    /* for each variable: its address is taken */
};

static uint8_t *effects_of(const struct survey *s, const struct node *n)
{
    return &s->effects[n - s->check->tree->nodes];
}

static bool may_be_shared(const struct survey *s, const struct node *variable)
{
    return !variable || s->is_lent[variable - s->check->tree->nodes] ||
           variable->type->kind == TYPE_ARRAY || variable->type->kind == TYPE_RECORD ||
           variable->type->space != SPACE_PRIVATE;
}

static uint8_t survey(const struct survey *s, const struct node *n)
{
    uint8_t *own = effects_of(s, n);
    if (*own & SURVEYED)
        return *own;
    *own = SURVEYED;
    FOR_CHILDREN (child, n)
        *own |= survey(s, child);
    const struct node *target = node_store_target(n),
                      *variable = target ? lvalue_variable(target) : NULL;
    if (target && (!variable || variable->type->space != SPACE_PRIVATE))
        *own |= STORES;
    if (target && target->kind != NODE_NAME)
        *own |= ASSIGNS;
    if (n->kind == NODE_CALL && n->declaration)
        *own |= READS_MEMORY |
                (survey(s, n->declaration) & (STORES | CALLS_A_WRITER) ? CALLS_A_WRITER : 0);
    else if (n->kind == NODE_CALL && !n->in_macro && builtin_has_effect(n->name))
        *own |= READS_MEMORY | CALLS_A_WRITER;
    else if (n->kind == NODE_NAME
                 ? n->declaration && n->declaration->kind != NODE_ENUMERATOR &&
                       may_be_shared(s, n->declaration)
                 : n->kind == NODE_INDEX || n->kind == NODE_MEMBER || n->kind == NODE_CALL ||
                       (n->kind == NODE_UNARY && str_eq(n->op, "*")))
        *own |= READS_MEMORY;
    return *own;
}

static struct engine_range range_of(const struct tree *tree, const struct node *n)
{
    const struct token *first = &tree->tokens.items[n->first], *last = &tree->tokens.items[n->last];
    return (struct engine_range){ first->line, first->column, last->line, last->column };
}

static bool is_reinterpretation(const struct node *n)
{
    return n->kind == NODE_CALL && !n->declaration && str_starts(n->name, "as_");
}

/* Clang gives all that is in the argument of as_TYPE the place of that name. */
static bool has_own_places(const struct tokens *t, const struct node *n)
{
    for (const struct node *above = n->parent; above && node_is_expression(above);
         above = above->parent)
        if (is_reinterpretation(above) && token_is(t, above->first, above->name))
            return false;
    return true;
}

static void suspect(struct check *v, const struct node *n, const struct node *writer,
                    const struct node *other)
{
    const struct token *at = &v->tree->tokens.items[n->at == NO_TOKEN ? n->first : n->at];
    v->needs_places |= !has_own_places(&v->tree->tokens, n);
    if (v->n_suspects >= SUSPECTS_MAX) {
        check_add(v, SEVERITY_DOUBTFUL, "evaluation-order", 0,
                  "too many calls may store to what the rest of their expressions use")
            ->excuses = EXCUSES_RUN;
        return;
    }
    const bool reads_at_operator = n->kind == NODE_ASSIGN && other == n->child;
    *PUSH(v->suspects, v->n_suspects) =
        (struct engine_suspect){ { range_of(v->tree, writer), range_of(v->tree, other) },
                                 at->line,
                                 reads_at_operator ? at->line : 0,
                                 reads_at_operator ? at->column : 0 };
}

static bool mentions(const struct tree *tree, const struct node *within, const struct node *lvalue)
{
    FOR_SUBTREE (n, within)
        if (node_same_tokens(tree, node_bare(n), lvalue))
            return true;
    return false;
}

static void inspect_stores(struct check *v, const struct node *writer, const struct node *other)
{
    FOR_SUBTREE (n, writer) {
        const struct node *target = node_store_target(n);
        if (!target || target->kind == NODE_NAME || node_has_effect(target) ||
            !mentions(v->tree, other, target))
            continue;
        AUTO_FREE char *text = node_text(v->tree, target);
        check_add(v, SEVERITY_UNDEFINED, "unsequenced", v->tree->tokens.items[n->first].line,
                  "%s is modified and also used, with no sequence point between", text);
    }
}

static bool operands_are_unordered(const struct node *n)
{
    if (n->kind == NODE_BINARY)
        return !str_has_word("&& || ,", n->op);
    return n->kind == NODE_ASSIGN || n->kind == NODE_CALL || n->kind == NODE_INDEX ||
           n->kind == NODE_VECTOR ||
           (n->kind == NODE_LIST && node_count_children(n) <= OPERANDS_MAX);
}

static void inspect_pair(const struct survey *s, const struct node *n, const struct node *writer,
                         const struct node *other)
{
    const uint8_t own = *effects_of(s, writer), others = *effects_of(s, other);
    if (own & ASSIGNS && n->kind != NODE_LIST)
        inspect_stores(s->check, writer, other);
    /* A plain assignment to a name computes nothing on its left. */
    const bool is_passive =
        str_eq(n->op, "=") && other == n->child && node_bare(other)->kind == NODE_NAME;
    const bool is_done =
        others & CALLS_A_WRITER && other < writer && !(n->kind == NODE_ASSIGN && other == n->child);
    if (own & CALLS_A_WRITER && others & READS_MEMORY && !is_passive && !is_done)
        suspect(s->check, n, writer, other);
}

void sequence_inspect(struct check *v)
{
    AUTO_FREE uint8_t *effects = xcalloc(v->tree->n_nodes, sizeof *effects);
    AUTO_FREE bool *is_lent = xcalloc(v->tree->n_nodes, sizeof *is_lent);
    const struct survey s = { v, effects, is_lent };
    FOR_NODES (n, v->tree) {
        const struct node *lent = n->kind == NODE_UNARY && str_eq(n->op, "&")
                                      ? lvalue_variable(node_bare(n->child))
                                      : NULL;
        if (lent)
            is_lent[lent - v->tree->nodes] = true;
    }
    survey(&s, v->tree->nodes);
    FOR_NODES (n, v->tree) {
        if (!operands_are_unordered(n))
            continue;
        FOR_CHILDREN (writer, n)
            if (*effects_of(&s, writer) & (ASSIGNS | CALLS_A_WRITER))
                FOR_CHILDREN (other, n)
                    if (other != writer)
                        inspect_pair(&s, n, writer, other);
    }
}

char *sequence_give_places(const struct tree *tree)
{
    const struct tokens *t = &tree->tokens;
    AUTO_FREE const struct node **calls = xcalloc(t->count, sizeof(struct node *));
    FOR_NODES (n, tree)
        if (is_reinterpretation(n) && token_is(t, n->first, n->name))
            calls[n->first] = calls[n->last] = n;
    struct buf out = { 0 };
    uint32_t copied = 0;
    for (uint32_t i = 0; i < t->count; i++) {
        if (!calls[i])
            continue;
        buf_add(&out, t->text + copied, t->items[i].begin - copied);
        if (i == calls[i]->first)
            buf_adds(&out, "__builtin_astype(");
        else
            buf_addf(&out, "), %s)", calls[i]->name + strlen("as_"));
        copied = t->items[i].end;
    }
    buf_adds(&out, t->text + copied);
    return buf_take(&out);
}
