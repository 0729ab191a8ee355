/* Ways to look around a tree. */
#include "lang/tree.h"

void tree_free(struct tree *tree)
{
    if (!tree)
        return;
    tokens_free(&tree->tokens);
    free(tree->nodes);
    free(tree->diagnostics);
    free(tree->skipped);
    tree->release(tree);
}

bool node_is_expression(const struct node *n)
{
    return n->kind >= NODE_NAME;
}

const struct node *node_child(const struct node *n, size_t i)
{
    FOR_CHILDREN (c, n)
        if (i-- == 0)
            return c;
    return NULL;
}

size_t node_count_children(const struct node *n)
{
    size_t count = 0;
    FOR_CHILDREN (c, n)
        count++;
    return count;
}

const struct node *node_enclosing(const struct node *n, enum node_kind kind)
{
    do
        n = n->parent;
    while (n && n->kind != kind);
    return n;
}

char *node_text(const struct tree *tree, const struct node *n)
{
    const struct token *items = tree->tokens.items;
    const uint32_t begin = items[n->first].begin;
    return xmemdup(tree->tokens.text + begin, items[n->last].end - begin);
}

const struct node *tree_function(const struct tree *tree, const char *name)
{
    FOR_CHILDREN (n, tree->nodes)
        if (n->kind == NODE_FUNCTION && n->body && str_eq(n->name, name))
            return n;
    return NULL;
}
