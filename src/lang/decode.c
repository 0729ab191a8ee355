/*
 * Turns the helper's reply into a tree. Clang may have overwritten the helper's memory, so every
 * index is checked, and so is all that users of a tree rely on: nesting, depth and children.
 */
#include "lang/wire.h"

/* What a tree points into. */
struct owned_tree {
    struct tree tree;
    struct type *types;
    char *names;
    char *source;
    struct strings option_errors;
};

struct decoder {
    struct wire_reply head;
    const char *types, *nodes, *diagnostics, *skipped;
    struct owned_tree *out;
    bool unsound;
};

static void release(struct tree *tree)
{
    struct owned_tree *owned = (struct owned_tree *)tree;
    free(owned->types);
    free(owned->names);
    free(owned->source);
    strings_free(&owned->option_errors);
    free(owned);
}

void tree_add_option_error(struct tree *tree, const char *message)
{
    struct strings *kept = &((struct owned_tree *)tree)->option_errors;
    const size_t at = kept->count, size = sizeof *tree->diagnostics;
    strings_add(kept, message);
    tree->diagnostics = xrealloc(tree->diagnostics, (tree->n_diagnostics + 1) * size);
    memmove(tree->diagnostics + at + 1, tree->diagnostics + at, (tree->n_diagnostics - at) * size);
    tree->diagnostics[at] =
        (struct diagnostic){ .error = true, .option = "", .message = kept->items[at] };
    tree->n_diagnostics++;
    tree->has_errors = true;
}

/* A failed check is remembered, and a harmless value stands in until decoding gives up. */
static uint32_t below(struct decoder *d, uint32_t value, uint32_t limit)
{
    d->unsound |= value >= limit;
    return value < limit ? value : 0;
}

static const char *string_at(struct decoder *d, uint32_t offset)
{
    return d->out->names + below(d, offset, d->head.strings_size);
}

static const struct node *node_at(struct decoder *d, uint32_t i)
{
    return i == WIRE_NONE ? NULL : &d->out->tree.nodes[below(d, i, d->head.n_nodes)];
}

static struct wire_node wire_node_at(const struct decoder *d, size_t i)
{
    struct wire_node w;
    memcpy(&w, d->nodes + i * sizeof w, sizeof w);
    return w;
}

static void decode_type(struct decoder *d, uint32_t i)
{
    struct wire_type w;
    memcpy(&w, d->types + i * sizeof w, sizeof w);
    struct type *t = &d->out->types[i];
    *t = (struct type){
        .kind = below(d, w.kind, TYPE_OTHER + 1),
        .number = { below(d, w.scalar, SCALAR_DOUBLE + 1), below(d, w.width, 17) },
        .length = w.length,
        .record = node_at(d, w.record),
        .size = w.size,
        .space = below(d, w.space, SPACE_GENERIC + 1),
        .is_const = w.is_const,
        .is_volatile = w.is_volatile,
        .spelling = string_at(d, w.spelling),
    };
    if (t->kind == TYPE_POINTER || t->kind == TYPE_ARRAY)
        t->element = &d->out->types[below(d, w.element, i)];
    d->unsound |= t->kind == TYPE_NUMBER && w.width == 0;
    d->unsound |= t->record && t->record->kind != NODE_RECORD;
}

static void decode_node(struct decoder *d, uint32_t i)
{
    const struct wire_node w = wire_node_at(d, i);
    struct node *n = &d->out->tree.nodes[i];
    *n = (struct node){
        .kind = below(d, w.kind, NODE_OTHER + 1),
        .first = w.first,
        .last = below(d, w.last, MAX(d->out->tree.tokens.count, i == 0)),
        .at = w.at,
        .parent = i == 0 ? NULL : node_at(d, below(d, w.parent, i)),
        .type = &d->out->types[below(d, w.type, d->head.n_types)],
        .converted = &d->out->types[below(d, w.converted, d->head.n_types)],
        .declaration = node_at(d, w.declaration),
        .name = string_at(d, w.name),
        .op = string_at(d, w.op),
        .offset = w.offset,
        .in_macro = w.in_macro,
        .is_kernel = w.is_kernel,
    };
    d->unsound |= (n->kind == NODE_FILE) != (i == 0) || n->first > n->last;
    d->unsound |= n->at != NO_TOKEN && (n->at < n->first || n->at > n->last);
    d->unsound |= n->parent && (n->first < n->parent->first || n->last > n->parent->last);
}

/* Sets `child`, `next` and `end`. A node's parent must be one that is still open. */
static void link_nodes(struct decoder *d)
{
    struct node *nodes = d->out->tree.nodes, *open = nodes;
    uint32_t depth = 1;
    for (struct node *n = nodes + 1; n < nodes + d->head.n_nodes && !d->unsound; open = n++) {
        struct node *sibling = NULL;
        for (; open != n->parent && open != nodes; open = &nodes[open->parent - nodes], depth--) {
            open->end = n;
            sibling = open;
        }
        *(sibling ? &sibling->next : &open->child) = n;
        d->unsound |= open != n->parent || ++depth > TREE_MAX_DEPTH;
    }
    for (; open != nodes; open = &nodes[open->parent - nodes])
        open->end = nodes + d->head.n_nodes;
    nodes->end = nodes + d->head.n_nodes;
}

static const struct node *take_child(const struct node **rest, bool present)
{
    const struct node *child = present ? *rest : NULL;
    if (child)
        *rest = child->next;
    return child;
}

static void assign_roles(struct node *n, uint32_t for_parts)
{
    const struct node *rest = n->child;
    switch (n->kind) {
    case NODE_VARIABLE:
    case NODE_ENUMERATOR:
        n->init = rest;
        break;
    case NODE_FUNCTION:
        while (rest && rest->kind == NODE_PARAMETER)
            rest = rest->next;
        n->body = rest;
        break;
    case NODE_DO:
        n->body = take_child(&rest, true);
        n->condition = rest;
        break;
    case NODE_FOR:
        n->init = take_child(&rest, for_parts & FOR_INIT);
        n->condition = take_child(&rest, for_parts & FOR_CONDITION);
        n->step = take_child(&rest, for_parts & FOR_STEP);
        n->body = rest;
        break;
    case NODE_IF:
    case NODE_WHILE:
    case NODE_SWITCH:
    case NODE_CASE:
    case NODE_LABEL:
        n->condition = take_child(&rest, rest->next);
        n->body = take_child(&rest, true);
        n->otherwise = rest;
        break;
    case NODE_CONDITIONAL:
        n->condition = take_child(&rest, true);
        n->body = take_child(&rest, true);
        n->otherwise = rest;
        break;
    default:
        break;
    }
}

static void decode_nodes(struct decoder *d)
{
    struct tree *tree = &d->out->tree;
    tree->n_nodes = d->head.n_nodes;
    tree->nodes = xcalloc(tree->n_nodes, sizeof *tree->nodes);
    d->out->types = xcalloc(d->head.n_types, sizeof *d->out->types);
    for (uint32_t i = 0; i < d->head.n_nodes; i++)
        decode_node(d, i);
    for (uint32_t i = 0; i < d->head.n_types; i++)
        decode_type(d, i);
    link_nodes(d);
    for (uint32_t i = 0; i < d->head.n_nodes && !d->unsound; i++) {
        const struct wire_node w = wire_node_at(d, i);
        d->unsound = !wire_node_allows(&w, node_count_children(&tree->nodes[i]));
        if (!d->unsound)
            assign_roles(&tree->nodes[i], w.for_parts);
    }
}

static void decode_diagnostics(struct decoder *d)
{
    struct tree *tree = &d->out->tree;
    tree->n_diagnostics = d->head.n_diagnostics;
    tree->diagnostics = xcalloc(tree->n_diagnostics + 1, sizeof *tree->diagnostics);
    for (size_t i = 0; i < tree->n_diagnostics; i++) {
        struct wire_diagnostic w;
        memcpy(&w, d->diagnostics + i * sizeof w, sizeof w);
        tree->diagnostics[i] = (struct diagnostic){
            .error = w.error,
            .line = w.line,
            .column = w.column,
            .option = string_at(d, w.option),
            .message = string_at(d, w.message),
        };
        tree->has_errors |= w.error != 0;
    }
}

static void decode_skipped(struct decoder *d)
{
    struct tree *tree = &d->out->tree;
    tree->n_skipped = d->head.n_skipped;
    tree->skipped = xmemdup(d->skipped, tree->n_skipped * sizeof *tree->skipped);
    uint32_t end = 0;
    for (size_t i = 0; i < tree->n_skipped; end = tree->skipped[i++].end)
        d->unsound |= tree->skipped[i].begin < end || tree->skipped[i].end < tree->skipped[i].begin;
    if (!d->unsound)
        tokens_skip(&tree->tokens, tree->skipped, tree->n_skipped);
}

/* Finds the parts of the reply. They must fill it exactly. */
static bool split_reply(struct decoder *d, const char *reply, size_t size)
{
    if (size < sizeof d->head)
        return false;
    memcpy(&d->head, reply, sizeof d->head);
    const uint64_t types = sizeof d->head;
    const uint64_t nodes = types + (uint64_t)d->head.n_types * sizeof(struct wire_type);
    const uint64_t diagnostics = nodes + (uint64_t)d->head.n_nodes * sizeof(struct wire_node);
    const uint64_t skipped =
        diagnostics + (uint64_t)d->head.n_diagnostics * sizeof(struct wire_diagnostic);
    const uint64_t strings = skipped + (uint64_t)d->head.n_skipped * sizeof(struct text_range);
    if (strings + d->head.strings_size != size)
        return false;
    d->types = reply + types;
    d->nodes = reply + nodes;
    d->diagnostics = reply + diagnostics;
    d->skipped = reply + skipped;
    d->out->names = xmemdup(reply + strings, d->head.strings_size);
    return true;
}

int wire_decode(const void *reply, size_t size, const char *source, struct tree **ret,
                struct error *error)
{
    struct decoder d = { .out = xcalloc(1, sizeof *d.out) };
    AUTO_TREE *tree = &d.out->tree;
    tree->release = release;
    d.unsound = !split_reply(&d, reply, size);
    if (!d.unsound && d.head.failure < d.head.strings_size)
        return FAIL(error, E2BIG, "%s", string_at(&d, d.head.failure));

    d.unsound |= d.head.n_nodes == 0 || d.head.n_types == 0;
    if (!d.unsound) {
        d.out->source = xstrdup(source);
        tokens_lex(d.out->source, &tree->tokens);
        decode_skipped(&d);
        decode_nodes(&d);
        decode_diagnostics(&d);
    }
    if (d.unsound)
        return FAIL(error, EBADMSG, "the syntax helper's reply makes no sense");
    *ret = MOVE(tree);
    return 0;
}
