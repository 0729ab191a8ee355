/*
 * Builds a reply from libclang's cursors. Libclang hides operators, swizzles, vector literals and
 * more, and gets some ranges wrong, so the builder keeps the source's tokens beside the cursors.
 */
#pragma once

#include <clang-c/Index.h>

#include "base/buf.h"
#include "lang/wire.h"

/* Tokens, inclusive. */
struct span {
    uint32_t first, last;
};

/* A declaration's node; or a node or type that refers to the declaration. */
struct link {
    const void *declaration;
    uint32_t index;
};

struct links {
    struct link *items;
    size_t count;
};

struct open_node {
    uint32_t index, last_child;
    size_t children;
};

struct builder {
    CXTranslationUnit unit;
    CXFile file;
    bool has_generic; /* an unqualified pointer may be generic */
    struct tokens tokens;
    struct span
        *uses; /* for each token, the macro's use that it is in; `first` is NO_TOKEN if none */

    struct wire_node *nodes;
    struct wire_type *types;
    size_t n_nodes, n_types;
    struct buf strings;

    struct open_node *open; /* from the root down */
    size_t depth;
    bool too_deep;
    void *known_types; /* a tsearch tree */
    struct links declared, node_references, type_references;
};

struct cursors {
    CXCursor *items;
    size_t count;
};

/* The type of what has none. */
enum { VOID_TYPE = 0 };

/* builder.c */

/* Makes the reply for a parsed source. */
void build_reply(CXTranslationUnit unit, CXFile file, const char *source, bool has_generic,
                 struct buf *out);
void build_failure(const char *why, struct buf *out);
uint32_t add_string(struct builder *b, const char *text);
/* Disposes of `text`. */
uint32_t add_clang_string(struct builder *b, CXString text);

/* nodes.c */

/* Starts the next child of the innermost open node. False if the tree has grown too deep. */
bool open_node(struct builder *b, enum node_kind kind, struct span span);
/* The innermost open node. The address holds until another is opened. */
struct wire_node *current(const struct builder *b);
/* Its last child so far, or NULL. */
const struct wire_node *last_child(const struct builder *b);
void close_node(struct builder *b);
/* Sets the current node's `at`, and with it `in_macro`. */
void set_at(struct builder *b, uint32_t token);
/* Makes the current node cover the semicolon after it, if there is one. */
void take_semicolon(struct builder *b);
/* Takes back the semicolon after `last` from the current node's last child. */
void return_semicolon(struct builder *b, uint32_t last);
/* The current node is that of the declaration or label; or refers to it. */
void declare(struct builder *b, CXCursor declaration);
void refer(struct builder *b, CXCursor reference);
void add_link(struct links *links, CXCursor declaration, uint32_t index);
void resolve_links(struct builder *b);

/* cursors.c */

/* The children that `wanted` accepts, or all for NULL. */
struct cursors children_of(CXCursor parent, unsigned (*wanted)(enum CXCursorKind));
void cursors_free(struct cursors *list);
#define AUTO_CURSORS AUTO(cursors_free) struct cursors

void find_macro_uses(struct builder *b, const struct cursors *top_level);
/* Whether the token is in a macro's use. */
bool is_hidden(const struct builder *b, uint32_t token);
/* NO_TOKEN if the location is not in the source. For a macro, the first token of its use. */
uint32_t token_at(const struct builder *b, CXSourceLocation location);
/* False if the cursor is not in the source. */
bool span_of(const struct builder *b, CXCursor cursor, struct span *ret);
/* The first of `stops` from `token` up to `limit`, outside brackets; or NO_TOKEN. */
uint32_t find_ahead(const struct builder *b, uint32_t token, uint32_t limit, const char *stops);
bool start_together(CXCursor a, CXCursor b);

/* types.c */

uint32_t add_type(struct builder *b, CXType type);
/* The pointer that an array becomes; any other type stays. */
uint32_t decay_type(struct builder *b, uint32_t type);
/* In OpenCL, only an lvalue's type has an address space. */
bool has_address_space(CXType type);

/* declarations.c, statements.c and expressions.c add children to the current node. */

void build_declarations(struct builder *b, const struct cursors *list, struct span scope);
void build_statement(struct builder *b, CXCursor statement);
void build_expression(struct builder *b, CXCursor expression);
