#include "lang/spirv/builder.h"

static const struct type no_type = { .kind = TYPE_VOID, .spelling = "void" };

const char *builder_keep(struct builder *b, char *text)
{
    strings_take(&b->names, text);
    return text;
}

struct node *builder_open(struct builder *b, struct node *parent, enum node_kind kind,
                          const struct instruction *i, const struct type *type)
{
    struct node *n = &b->tree.nodes[b->tree.n_nodes++];
    *n = (struct node){ .kind = kind,
                        .first = i ? i->first : 0,
                        .last = i ? i->end->last : 0,
                        .at = i ? i->first : NO_TOKEN,
                        .parent = parent,
                        .end = n + 1,
                        .type = type ? type : &no_type,
                        .converted = type ? type : &no_type,
                        .name = "",
                        .op = "" };
    if (parent) {
        struct node **last = &b->last_child[parent - b->tree.nodes];
        *(*last ? &(*last)->next : &parent->child) = n;
        *last = n;
    }
    return n;
}

void builder_close(struct builder *b, struct node *n)
{
    n->end = b->tree.nodes + b->tree.n_nodes;
}

const struct type *builder_type(const struct builder *b, const struct instruction *type,
                                bool is_signed)
{
    return type && MADE(b, type)->types[0].spelling ? &MADE(b, type)->types[is_signed] : &no_type;
}

const struct type *builder_variable_type(const struct builder *b, const struct instruction *i)
{
    return builder_type(b, i->type, true)->element ?: &no_type;
}
