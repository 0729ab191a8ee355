/*
 * What the parser and the syntax helper say to each other. Both are one build on one machine, so
 * structs go as they are.
 *
 * A request is the source and then clang's arguments, as a frame's texts. A reply is a struct
 * wire_reply, then its types, nodes, diagnostics, skipped ranges and strings. Strings are offsets
 * into that last part; nodes and types are indexes, with WIRE_NONE for none.
 */
#pragma once

#include "base/error.h"
#include "lang/tree.h"

#define WIRE_NONE UINT32_MAX

enum {
    WIRE_REQUEST = 1,
    WIRE_REPLY,
    WIRE_EXPAND,  /* two texts: the source, and directives to obey first. The reply is a text */
    WIRE_REFUSAL, /* why there is no such reply; the helper then ends */
};

enum {
    WIRE_MAX_SOURCE = 64 << 20,
    WIRE_MAX_REPLY = 512 << 20,
};

struct wire_reply {
    uint32_t failure; /* a string that says why there is no tree, or WIRE_NONE */
    uint32_t n_types, n_nodes, n_diagnostics, n_skipped, strings_size;
};

/* A type comes after its element. */
struct wire_type {
    uint64_t length, size;
    uint32_t element, record, spelling;
    uint8_t kind, scalar, width, space;
    uint32_t is_const, is_volatile;
};

/* The parts of its head that a NODE_FOR has. */
enum { FOR_INIT = 1, FOR_CONDITION = 2, FOR_STEP = 4 };

/* Nodes are in preorder. */
struct wire_node {
    uint64_t offset;
    uint32_t parent, first, last, at;
    uint32_t type, converted, declaration, name, op;
    uint8_t kind, for_parts, in_macro, is_kernel;
};

struct wire_diagnostic {
    uint32_t error, line, column, option, message;
};

/* Whether the node's kind can have that many children. */
bool wire_node_allows(const struct wire_node *n, size_t children);

/* Checks a reply, trusting nothing in it: -EBADMSG if it is unsound, -E2BIG if it has no tree. */
int wire_decode(const void *reply, size_t size, const char *source, struct tree **ret,
                struct error *error);
/* Puts an error about the build options before the tree's other diagnostics. */
void tree_add_option_error(struct tree *tree, const char *message);
