/* Macros, and their expansion as C defines it, with GNU's `args...` and `, ## __VA_ARGS__`. */
#pragma once

#include "base/error.h"
#include "lang/lexer.h"

/* A token that need not be in any text. */
struct piece {
    const char *text;
    struct macro *ends; /* not NULL: no token, but the end of that macro's expansion */
    uint32_t line, column;
    enum token_kind kind;
    bool blank_before;
    bool spent; /* it was met inside its own macro's expansion, and is never expanded */
};

struct pieces {
    struct piece *items;
    size_t count;
};

void pieces_free(struct pieces *list);
#define AUTO_PIECES AUTO(pieces_free) struct pieces

/* Zero is a table without macros. It owns the text of all pieces. */
struct macros {
    void *table; /* a tsearch tree */
    struct macro **all;
    size_t n_all;
    struct strings texts;
    size_t work;         /* tokens and bytes made so far */
    uint32_t depth;      /* of arguments being expanded */
    uint32_t counter;    /* for __COUNTER__ */
    uint32_t line_shift; /* what #line adds to __LINE__ */
};

/* Where tokens come from when an expansion needs more. */
struct feed {
    /* False at the end. */
    bool (*next)(void *context, struct piece *ret);
    bool (*at_parenthesis)(void *context);
    void (*emit)(void *context, const struct piece *piece);
    void *context;
};

void macros_free(struct macros *m);
struct piece macros_piece(struct macros *m, const struct tokens *t, uint32_t i);
/* Obeys the #define whose name is token `name`, and which ends before token `end`. */
void macros_define(struct macros *m, const struct tokens *t, uint32_t name, uint32_t end);
/* Returns whether that name was ever defined here. */
bool macros_undefine(struct macros *m, const char *name);

/* Expands all that the feed gives. */
int macros_expand(struct macros *m, const struct feed *feed, struct error *error);
int macros_expand_list(struct macros *m, const struct pieces *list, struct pieces *out,
                       struct error *error);
