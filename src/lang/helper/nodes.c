/*
 * Nodes are opened and closed in preorder. Closing one makes it sound whatever clang recovered from
 * an error: it covers its children, and has as many as its kind allows.
 */
#include "lang/helper/builder.h"

struct wire_node *current(const struct builder *b)
{
    return &b->nodes[b->open[b->depth - 1].index];
}

const struct wire_node *last_child(const struct builder *b)
{
    const struct open_node *open = &b->open[b->depth - 1];
    return open->children > 0 ? &b->nodes[open->last_child] : NULL;
}

void return_semicolon(struct builder *b, uint32_t last)
{
    if (!last_child(b) || last_child(b)->last <= last || !is_hidden(b, last))
        return;
    const uint32_t semicolon = tokens_next(&b->tokens, last);
    if (last_child(b)->last != semicolon || !token_is(&b->tokens, semicolon, ";") ||
        b->nodes[b->n_nodes - 1].first > last)
        return;
    for (size_t i = b->open[b->depth - 1].last_child; i < b->n_nodes; i++)
        b->nodes[i].last = MIN(b->nodes[i].last, last);
}

bool open_node(struct builder *b, enum node_kind kind, struct span span)
{
    b->too_deep |= b->depth == TREE_MAX_DEPTH;
    if (b->too_deep)
        return false;
    const uint32_t index = (uint32_t)b->n_nodes;
    uint32_t parent = WIRE_NONE;
    if (b->depth > 0) {
        /* Of several statements from one macro, the semicolon after it belongs to the last. */
        if (is_hidden(b, span.first))
            return_semicolon(b, b->uses[span.first].last);
        else if (kind == NODE_EMPTY)
            return_semicolon(b, tokens_previous(&b->tokens, span.first));
        struct open_node *above = &b->open[b->depth - 1];
        above->last_child = index;
        above->children++;
        parent = above->index;
    }
    *PUSH(b->nodes, b->n_nodes) = (struct wire_node){
        .kind = (uint8_t)kind,
        .parent = parent,
        .first = span.first,
        .last = MAX(span.first, span.last),
        .at = NO_TOKEN,
        .declaration = WIRE_NONE,
        .in_macro = is_hidden(b, span.first) && span.last <= b->uses[span.first].last,
    };
    b->open[b->depth++] = (struct open_node){ .index = index };
    return true;
}

void close_node(struct builder *b)
{
    struct wire_node *n = current(b);
    if (!wire_node_allows(n, b->open[--b->depth].children))
        n->kind = NODE_OTHER;
    if (b->depth == 0)
        return;
    struct wire_node *parent = current(b);
    parent->first = MIN(parent->first, n->first);
    parent->last = MAX(parent->last, n->last);
}

void set_at(struct builder *b, uint32_t token)
{
    struct wire_node *n = current(b);
    if (token >= b->tokens.count)
        token = n->first;
    const struct span span = is_hidden(b, token) ? b->uses[token] : (struct span){ token, token };
    n->at = span.first;
    n->first = MIN(n->first, span.first);
    n->last = MAX(n->last, span.last);
    n->in_macro |= is_hidden(b, token);
}

void take_semicolon(struct builder *b)
{
    struct wire_node *n = current(b);
    const uint32_t next = tokens_next(&b->tokens, n->last);
    if (!token_is(&b->tokens, n->last, ";") && token_is(&b->tokens, next, ";"))
        n->last = next;
}

/* Cursors for one declaration may differ, but they share clang's pointer to it. */
static const void *identity_of(CXCursor c)
{
    return clang_isStatement(c.kind) ? c.data[1] : c.data[0];
}

void add_link(struct links *links, CXCursor declaration, uint32_t index)
{
    *PUSH(links->items, links->count) = (struct link){ identity_of(declaration), index };
}

void declare(struct builder *b, CXCursor declaration)
{
    add_link(&b->declared, declaration, b->open[b->depth - 1].index);
}

void refer(struct builder *b, CXCursor reference)
{
    const CXCursor declaration = clang_getCursorReferenced(reference);
    const CXCursor definition = clang_getCursorDefinition(declaration);
    const CXCursor best = clang_isDeclaration(definition.kind) ? definition : declaration;
    current(b)->name = add_clang_string(b, clang_getCursorSpelling(declaration));
    add_link(&b->node_references, best, b->open[b->depth - 1].index);
}

static int compare_links(const void *a, const void *b)
{
    const uintptr_t left = (uintptr_t)((const struct link *)a)->declaration;
    const uintptr_t right = (uintptr_t)((const struct link *)b)->declaration;
    return (left > right) - (left < right);
}

static uint32_t find_declared(const struct builder *b, const struct link *reference)
{
    const struct link *found =
        bsearch(reference, b->declared.items, b->declared.count, sizeof *found, compare_links);
    return found ? found->index : WIRE_NONE;
}

void resolve_links(struct builder *b)
{
    if (b->declared.count == 0)
        return;
    qsort(b->declared.items, b->declared.count, sizeof *b->declared.items, compare_links);
    for (size_t i = 0; i < b->node_references.count; i++) {
        const struct link *reference = &b->node_references.items[i];
        b->nodes[reference->index].declaration = find_declared(b, reference);
    }
    for (size_t i = 0; i < b->type_references.count; i++) {
        const struct link *reference = &b->type_references.items[i];
        b->types[reference->index].record = find_declared(b, reference);
    }
}
