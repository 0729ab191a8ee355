/*
 * The typed tree of a source, as libclang sees it. Nodes cover whole tokens. Implicit conversions
 * are not nodes: see `converted`. Nodes from a macro's body all cover the macro's use, and so do
 * those from its arguments; as_TYPE is no macro here. Only there can two siblings share tokens.
 * Tokens that a conditional skips count as directives. Array sizes and attributes have no nodes.
 */
#pragma once

#include "lang/lexer.h"
#include "lang/value.h"

/* No tree is deeper, so a walk may recurse. */
enum { TREE_MAX_DEPTH = 4096 };

enum type_kind {
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_NUMBER, /* scalars, vectors, enums and size_t */
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_RECORD,
    TYPE_IMAGE,
    TYPE_SAMPLER,
    TYPE_OTHER,
};

enum address_space { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_LOCAL, SPACE_CONSTANT, SPACE_GENERIC };

/* Typedefs are resolved. */
struct type {
    enum type_kind kind;
    struct value_type number;
    const struct type *element; /* of a pointer or array */
    uint64_t length;            /* of an array */
    const struct node *record;  /* the NODE_RECORD that defines it; NULL if there is none */
    uint64_t size;              /* in bytes; 0 if it has none */
    enum address_space space;
    bool is_const, is_volatile;
    /* Source for a cast to it, without top-level qualifiers: "uint4", "S", "global int *". */
    const char *spelling;
};

/* Children come in source order. `at` is the token named after the colon. */
enum node_kind {
    NODE_FILE,
    NODE_FUNCTION,   /* PARAMETER..., [body]: name. A prototype covers its semicolon */
    NODE_PARAMETER,  /* : name, or NO_TOKEN */
    NODE_VARIABLE,   /* [init]: name. Covers its declarator and initialiser; the first of a */
                     /* declaration also covers the specifiers, back to any RECORD or ENUM */
    NODE_RECORD,     /* FIELD...: struct or union */
    NODE_FIELD,      /* : name. Covers as a variable does */
    NODE_ENUM,       /* ENUMERATOR...: enum */
    NODE_ENUMERATOR, /* [init]: name */
    NODE_TYPEDEF,    /* [RECORD or ENUM defined in it]: name */

    /* Statements cover their final semicolon. */
    NODE_DECLARATION, /* VARIABLE, FIELD, RECORD, ENUM or TYPEDEF...; at any scope, and in records
                       */
    NODE_STATEMENT,   /* expression */
    NODE_BLOCK,
    NODE_IF,     /* condition, body, [otherwise] */
    NODE_FOR,    /* [init], [condition], [step], body; an expression as init is bare */
    NODE_WHILE,  /* condition, body */
    NODE_DO,     /* body, condition */
    NODE_SWITCH, /* condition, body */
    NODE_CASE,   /* [condition], body; no condition is `default` */
    NODE_LABEL,  /* body: name */
    NODE_GOTO,   /* : the label's name */
    NODE_BREAK,
    NODE_CONTINUE,
    NODE_RETURN, /* [expression] */
    NODE_EMPTY,

    /* Expressions, from here on. */
    NODE_NAME,        /* : name */
    NODE_LITERAL,     /* numbers, characters, strings, true and false */
    NODE_PAREN,       /* operand */
    NODE_UNARY,       /* operand: operator, which is `last` if postfix */
    NODE_BINARY,      /* left, right: operator; the comma too */
    NODE_ASSIGN,      /* left, right: operator, plain or compound */
    NODE_CONDITIONAL, /* condition, then, else: ? */
    NODE_CALL,        /* arguments...: the function's name; as_TYPE(x) too */
    NODE_CAST,        /* operand: ( */
    NODE_VECTOR,      /* parts...: (   as in (int4)(a, b) and (int4)(a) */
    NODE_INDEX,       /* array, index: [ */
    NODE_MEMBER,      /* record: the field's name */
    NODE_SWIZZLE,     /* vector: the lanes' name */
    NODE_LIST,        /* parts...: {   an initialiser list */
    NODE_OTHER,       /* any other expression, with the expressions in it */
};

struct node {
    enum node_kind kind;
    uint32_t first, last; /* tokens, inclusive */
    uint32_t at;
    const struct node *parent, *child, *next;
    const struct node *end; /* the first node in tree->nodes after its subtree */
    /* Children by role, where the kind has them. */
    const struct node *init, *condition, *step, *body, *otherwise;
    /* Of an expression or declaration; a function's is what it returns. Never NULL. */
    const struct type *type;
    /* An expression's type after its implicit conversions. Never NULL. */
    const struct type *converted;
    /* What a NAME, CALL, MEMBER or GOTO refers to: the definition if there is one. NULL for
     * builtins. */
    const struct node *declaration;
    /* What a declaration, NAME, CALL, MEMBER or GOTO is called, even inside a macro; else "". */
    const char *name;
    /* The operator of a UNARY, BINARY or ASSIGN; "" if a macro hides it, and for other kinds. */
    const char *op;
    uint64_t offset; /* of a field, in bytes */
    /* Of a kernel, where no attribute says so: the sides of its work-group, and its sub-group. */
    const uint64_t *required;
    bool in_macro; /* it comes from a macro's body, so its tokens are not its own */
    bool is_kernel;
};

struct diagnostic {
    bool error;
    uint32_t line, column; /* in the source; for a macro, of its use. 0: about the options */
    const char *option;    /* "-Wunsequenced", or "" */
    const char *message;
};

struct module;

/* Owns its nodes, types and strings, and a copy of the source. */
struct tree {
    struct tokens tokens;
    struct node *nodes; /* in preorder, from the NODE_FILE. With errors, whatever clang recovered */
    size_t n_nodes;
    struct diagnostic *diagnostics;
    size_t n_diagnostics;
    struct text_range *skipped; /* by conditionals, in order */
    size_t n_skipped;
    bool has_errors;
    const struct module *module; /* the instructions that it stands for, if it is not of source */
    void (*release)(struct tree *tree);
};

void tree_free(struct tree *tree);
DEFINE_CLEANUP(struct tree, tree_free)
#define AUTO_TREE AUTO(tree_freep) struct tree

#define FOR_CHILDREN(c, n) for (const struct node *c = (n)->child; c; c = c->next)
/* The node itself, then all below it. */
#define FOR_SUBTREE(d, n) for (const struct node *d = (n); d < (n)->end; d++)
#define FOR_NODES(n, tree) FOR_SUBTREE (n, (tree)->nodes)

bool node_is_expression(const struct node *n);
/* NULL if it has no such child. */
const struct node *node_child(const struct node *n, size_t i);
size_t node_count_children(const struct node *n);
/* The nearest node of that kind above it, or NULL. */
const struct node *node_enclosing(const struct node *n, enum node_kind kind);
/* Its source. The caller frees it. */
char *node_text(const struct tree *tree, const struct node *n);
/* The definition of the function, or NULL. */
const struct node *tree_function(const struct tree *tree, const char *name);
