#include "lang/expression.h"

const struct node *node_bare(const struct node *n)
{
    while (n->kind == NODE_PAREN && n->child)
        n = n->child;
    return n;
}

const struct node *node_user(const struct node *n, const struct node **ret_operand)
{
    while (n->parent->kind == NODE_PAREN)
        n = n->parent;
    if (ret_operand)
        *ret_operand = n;
    return n->parent;
}

bool node_contains(const struct node *outer, const struct node *inner)
{
    return inner >= outer && inner < outer->end;
}

uint32_t node_size(const struct node *n)
{
    return n->last - n->first + 1;
}

bool node_same_tokens(const struct tree *tree, const struct node *a, const struct node *b)
{
    if (node_size(a) != node_size(b))
        return false;
    const struct tokens *t = &tree->tokens;
    for (uint32_t i = 0; i < node_size(a); i++) {
        const struct token *x = &t->items[a->first + i], *y = &t->items[b->first + i];
        if (x->end - x->begin != y->end - y->begin ||
            memcmp(t->text + x->begin, t->text + y->begin, x->end - x->begin) != 0)
            return false;
    }
    return true;
}

const struct node *node_store_target(const struct node *n)
{
    const bool steps = n->kind == NODE_UNARY && (str_eq(n->op, "++") || str_eq(n->op, "--"));
    return (n->kind == NODE_ASSIGN || steps) && n->child ? node_bare(n->child) : NULL;
}

/* Whether it names a part of its first operand's own storage. */
static bool selects_part(const struct node *n)
{
    const bool selects = n->kind == NODE_MEMBER || n->kind == NODE_SWIZZLE || n->kind == NODE_INDEX;
    return selects && n->child && n->child->type->kind != TYPE_POINTER;
}

const struct node *lvalue_variable(const struct node *lvalue)
{
    const struct node *n = node_bare(lvalue);
    while (selects_part(n))
        n = node_bare(n->child);
    return n->kind == NODE_NAME ? n->declaration : NULL;
}

bool node_is_written(const struct node *n)
{
    const struct node *operand, *user = node_user(n, &operand);
    if (user->child == operand && selects_part(user))
        return node_is_written(user);
    if (n->type->kind == TYPE_ARRAY)
        return true;
    return user->child == operand &&
           (node_store_target(user) || (user->kind == NODE_UNARY && str_eq(user->op, "&")));
}

bool builtin_has_effect(const char *name)
{
    static const char *const prefixes[] = { "atom",       "vstore",     "write_",   "async_",
                                            "work_group", "sub_group_", "__builtin" };
    for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
        if (str_starts(name, prefixes[i]))
            return true;
    return str_has_word("barrier mem_fence read_mem_fence wait_group_events printf fract frexp "
                        "modf remquo sincos lgamma_r",
                        name);
}

bool node_has_effect(const struct node *n)
{
    FOR_SUBTREE (d, n)
        if (node_store_target(d) ||
            (d->kind == NODE_CALL && (d->declaration || builtin_has_effect(d->name))))
            return true;
    return false;
}

uint32_t node_precedence(const struct node *n)
{
    static const char *const levels[] = { "||",    "&&",        "|",     "^",   "&",
                                          "== !=", "< > <= >=", "<< >>", "+ -", "* / %" };
    switch (n->kind) {
    case NODE_BINARY:
        for (uint32_t i = 0; i < ARRAY_SIZE(levels); i++)
            if (str_has_word(levels[i], n->op))
                return PRECEDENCE_BINARY + i;
        return PRECEDENCE_COMMA;
    case NODE_ASSIGN:
        return PRECEDENCE_ASSIGN;
    case NODE_CONDITIONAL:
        return PRECEDENCE_CONDITIONAL;
    case NODE_UNARY:
        return n->at == n->last ? PRECEDENCE_POSTFIX : PRECEDENCE_PREFIX;
    case NODE_CAST:
    case NODE_VECTOR:
    case NODE_OTHER:
        return PRECEDENCE_PREFIX;
    default:
        return PRECEDENCE_POSTFIX;
    }
}

bool node_is_ordering(const struct node *n)
{
    return n->kind == NODE_BINARY && str_has_word("< > <= >=", n->op);
}

uint32_t node_slot_precedence(const struct node *n)
{
    const struct node *parent = n->parent;
    const bool leftmost = parent->child == n;
    switch (parent->kind) {
    case NODE_BINARY:
        /* Newer compilers refuse a < b < c. */
        return node_precedence(parent) + (!leftmost || node_is_ordering(parent));
    case NODE_ASSIGN:
        return leftmost ? PRECEDENCE_PREFIX : PRECEDENCE_ASSIGN;
    case NODE_CONDITIONAL:
        return leftmost ? PRECEDENCE_BINARY : PRECEDENCE_CONDITIONAL;
    case NODE_UNARY:
    case NODE_CAST:
        return node_precedence(parent);
    case NODE_INDEX:
        return leftmost ? PRECEDENCE_POSTFIX : PRECEDENCE_COMMA;
    case NODE_MEMBER:
    case NODE_SWIZZLE:
    case NODE_OTHER:
        return PRECEDENCE_POSTFIX;
    case NODE_CALL:
    case NODE_VECTOR:
    case NODE_LIST:
    case NODE_VARIABLE:
    case NODE_ENUMERATOR:
    case NODE_CASE:
        return PRECEDENCE_ASSIGN;
    default:
        return PRECEDENCE_COMMA;
    }
}
