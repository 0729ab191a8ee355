/* What the parts of parse.h share. */
#pragma once

#include "lang/spirv/module.h"
#include "lang/tree.h"

/* What an instruction has become. */
struct made {
    struct type types[2]; /* of a type: without a sign, and with one */
    struct type pointee;  /* of a pointer type, in its address space */
    uint64_t alignment;
    const struct node *declaration;
    uint32_t depth;  /* of a type, or of a value with those that it holds */
    bool is_operand; /* it is part of its one user */
    uint64_t required[4];
};

struct builder {
    struct tree tree;
    struct module module;
    char *text;
    struct made *made;
    struct strings names;
    uint64_t pointer_size;
    /* By node. */
    struct node **last_child;
    const struct instruction **refers_to;
};

#define MADE(b, i) (&(b)->made[(i) - (b)->module.items])

/* Takes the text, for as long as the tree lives. */
const char *builder_keep(struct builder *b, char *text);
/* Nodes are opened in preorder. `type` may be NULL for void. */
struct node *builder_open(struct builder *b, struct node *parent, enum node_kind kind,
                          const struct instruction *i, const struct type *type);
void builder_close(struct builder *b, struct node *n);

/* Describes every type, and adds the structs to the file. */
void builder_add_types(struct builder *b, struct node *file);
/* Never NULL. */
const struct type *builder_type(const struct builder *b, const struct instruction *type,
                                bool is_signed);
/* What a variable holds, in its address space. */
const struct type *builder_variable_type(const struct builder *b, const struct instruction *i);

/* A use of the value. */
void builder_add_value(struct builder *b, struct node *parent, const struct instruction *value,
                       const struct instruction *user, bool is_signed);
/* The work that the instruction does. */
void builder_add_work(struct builder *b, struct node *parent, const struct instruction *i,
                      bool is_signed);
/* Whether it only fetches all of a built-in variable, for others to take lanes from. */
bool builder_passes_over(const struct instruction *i);
