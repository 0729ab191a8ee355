#include "tree_check.h"

static const char *const kind_names[] = {
    "FILE",       "FUNCTION", "PARAMETER",   "VARIABLE",  "RECORD",  "FIELD",  "ENUM",
    "ENUMERATOR", "TYPEDEF",  "DECLARATION", "STATEMENT", "BLOCK",   "IF",     "FOR",
    "WHILE",      "DO",       "SWITCH",      "CASE",      "LABEL",   "GOTO",   "BREAK",
    "CONTINUE",   "RETURN",   "EMPTY",       "NAME",      "LITERAL", "PAREN",  "UNARY",
    "BINARY",     "ASSIGN",   "CONDITIONAL", "CALL",      "CAST",    "VECTOR", "INDEX",
    "MEMBER",     "SWIZZLE",  "LIST",        "OTHER",
};

static void outline(const struct tree *tree, const struct node *n, struct buf *out)
{
    buf_addf(out, "%s%s%s", n->in_macro ? "!" : "", kind_names[n->kind], n->op);
    if (!n->child) {
        AUTO_FREE char *text = node_text(tree, n);
        buf_addf(out, "'%s'", text);
        return;
    }
    buf_addf(out, "%s%s(", *n->name ? " " : "", n->name);
    FOR_CHILDREN (c, n) {
        outline(tree, c, out);
        buf_addc(out, c->next ? ' ' : ')');
    }
}

char *tree_outline(const struct tree *tree, const struct node *n)
{
    struct buf out = { 0 };
    outline(tree, n, &out);
    return buf_take(&out);
}

static bool is_balanced(const struct tokens *t, const struct node *n)
{
    for (uint32_t i = n->first; i <= n->last && i < t->count; i = tokens_next(t, i)) {
        const uint32_t partner = t->items[i].partner;
        if (partner == NO_TOKEN || t->items[i].directive)
            continue;
        if (partner < i || partner > n->last)
            return false;
        i = partner;
    }
    return true;
}

static bool has_macro(const struct node *n)
{
    FOR_SUBTREE (d, n)
        if (d->in_macro)
            return true;
    return false;
}

static bool is_at_right_token(const struct tokens *t, const struct node *n)
{
    switch (n->kind) {
    case NODE_UNARY:
    case NODE_BINARY:
    case NODE_ASSIGN:
        return token_is(t, n->at, n->op) &&
               (n->kind == NODE_ASSIGN) == token_in(t, n->at, "= += -= *= /= %= &= |= ^= <<= >>=");
    case NODE_RECORD:
    case NODE_ENUM:
        return token_in(t, n->at, "struct union enum");
    case NODE_CONDITIONAL:
        return token_is(t, n->at, "?");
    case NODE_CAST:
    case NODE_VECTOR:
        return token_is(t, n->at, "(") && n->at == n->first;
    case NODE_INDEX:
        return token_is(t, n->at, "[") && t->items[n->at].partner == n->last;
    case NODE_LIST:
        return token_is(t, n->at, "{") && t->items[n->at].partner == n->last;
    case NODE_SWIZZLE:
        return n->at == n->last && token_in(t, n->at - 1, ". ->");
    default:
        return *n->name ? token_is(t, n->at, n->name) : n->at == NO_TOKEN;
    }
}

/* Only these have no better kind: sizeof and its like, compound literals and designators. */
static bool may_be_other(const struct tokens *t, const struct node *n)
{
    return token_in(t, n->first, "sizeof vec_step __alignof__ . [") || token_is(t, n->last, "}");
}

/* Nothing may be lost: each token of code belongs to a child, or is one that the kind explains. */
static bool children_fill_it(const struct tokens *t, const struct node *n)
{
    uint32_t i = tokens_next(t, n->kind == NODE_FILE ? NO_TOKEN : n->first - 1);
    const char *own = n->kind == NODE_BLOCK ? "{ }" : ", ; typedef const constant __constant";
    for (const struct node *c = n->child; i <= n->last && i < t->count; i = tokens_next(t, i)) {
        if (c && i == c->first) {
            i = c->last;
            c = c->next;
        } else if (!token_in(t, i, own)) {
            return false;
        }
    }
    return true;
}

static const char *broken_by(const struct tokens *t, const struct node *n)
{
    const bool is_statement = n->kind >= NODE_DECLARATION && !node_is_expression(n);
    if (!is_balanced(t, n))
        return "is not balanced";
    if (n->next && n->next->first <= n->last &&
        (n->next->first < n->first || !has_macro(n) || !has_macro(n->next)))
        return "overlaps the next";
    if (n->in_macro)
        return *n->op ? "has an operator" : NULL;
    if (!is_at_right_token(t, n))
        return "is at the wrong token";
    if (n->kind == NODE_OTHER && !may_be_other(t, n))
        return "has no kind";
    if (n->kind == NODE_NAME && !n->declaration && !str_starts(n->name, "memory_"))
        return "refers to nothing";
    if (n->declaration && !str_eq(n->declaration->name, n->name))
        return "refers to another name";
    if (has_macro(n))
        return NULL;
    if (is_statement && !token_in(t, n->last, "; }"))
        return "lacks its semicolon";
    if ((n->kind == NODE_FILE || n->kind == NODE_BLOCK || n->kind == NODE_DECLARATION) &&
        !children_fill_it(t, n))
        return "has tokens that no child covers";
    return NULL;
}

char *tree_broken_promise(const struct tree *tree)
{
    FOR_NODES (n, tree) {
        const char *broken = broken_by(&tree->tokens, n);
        if (!broken)
            continue;
        AUTO_FREE char *text = node_text(tree, n);
        return xasprintf("line %u: %s %s: %.100s", tree->tokens.items[n->first].line,
                         kind_names[n->kind], broken, text);
    }
    return NULL;
}
