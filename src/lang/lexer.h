/* Splits any text into C tokens, which point into it. Never fails; comments are dropped. */
#pragma once

#include "base/str.h"

#define NO_TOKEN UINT32_MAX

enum token_kind {
    TOKEN_WORD, /* identifiers and keywords */
    TOKEN_NUMBER,
    TOKEN_STRING, /* character constants too */
    TOKEN_PUNCT,  /* longest match; any stray byte too */
    TOKEN_ID,     /* a name that means nothing, as %12 in SPIR-V; its partner defines it */
    TOKEN_END,
};

struct token {
    enum token_kind kind;
    uint32_t begin, end;   /* byte offsets */
    uint32_t line, column; /* from 1, as clang counts; #line is ignored */
    uint32_t partner;      /* the matching bracket, or NO_TOKEN */
    bool directive;        /* part of a preprocessor line */
    bool line_start;       /* first on its logical line */
};

struct tokens {
    const char *text;    /* borrowed */
    struct token *items; /* items[count] is a TOKEN_END */
    uint32_t count;
};

void tokens_lex(const char *text, struct tokens *ret);

/* Byte offsets; `end` is not included. */
struct text_range {
    uint32_t begin, end;
};

/* Makes the tokens in the ranges count as directives, and matches the other brackets anew. */
void tokens_skip(struct tokens *t, const struct text_range *ranges, size_t count);
void tokens_free(struct tokens *t);
#define AUTO_TOKENS AUTO(tokens_free) struct tokens

/* These are false for an index past the end. */
bool token_is(const struct tokens *t, uint32_t i, const char *text);
/* `words` is separated by blanks. */
bool token_in(const struct tokens *t, uint32_t i, const char *words);
/* Whether it is the # of a directive with one of those names. */
bool token_is_directive(const struct tokens *t, uint32_t i, const char *names);
/* 1 if it is the # that opens a conditional, -1 if it closes one, or else 0. */
int directive_nesting(const struct tokens *t, uint32_t i);
/* A keyword, qualifier or built-in type name of OpenCL C. */
bool token_is_keyword(const struct tokens *t, uint32_t i);
/* A built-in type name or qualifier, or struct, union or enum: what can start a type. */
bool token_is_type(const struct tokens *t, uint32_t i);
/* The caller frees it. */
char *token_text(const struct tokens *t, uint32_t i);
/* The token that starts there, or NO_TOKEN. */
uint32_t tokens_find(const struct tokens *t, uint32_t line, uint32_t column);
/* The first token that ends after the byte offset, or `count`. */
uint32_t tokens_from(const struct tokens *t, uint32_t offset);
/* The nearest token that is in no directive: `count` or NO_TOKEN if there is none. */
uint32_t tokens_next(const struct tokens *t, uint32_t i);
uint32_t tokens_previous(const struct tokens *t, uint32_t i);
/* The first token of the next logical line, or `count`. */
uint32_t tokens_line_end(const struct tokens *t, uint32_t i);

/* The first block comment from `text` on, or NULL. */
const char *source_find_comment(const char *text, const char **ret_end);
uint32_t source_count_tokens(const char *text);
/*
 * The same tokens laid out for reading: a statement to a line, four blanks of indentation, no
 * comments. The layout depends on the tokens alone. Works on source that does not compile.
 */
char *source_format(const char *text);
