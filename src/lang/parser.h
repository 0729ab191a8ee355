/*
 * Parses source in the syntax helper, a process of its own: libclang's LLVM cannot share a process
 * with a driver's, and clang can crash on a kernel. Any number of threads may parse at once.
 */
#pragma once

#include "base/error.h"
#include "lang/dialect.h"
#include "lang/tree.h"

struct parser;

/* Starts no process yet. */
struct parser *parser_new(void);
void parser_free(struct parser *p);
DEFINE_CLEANUP(struct parser, parser_free)

/* Starts a helper in the background, so that the first parse need not wait. */
void parser_warm(struct parser *p);
/* Ends the idle helpers, and waits until they are gone. */
void parser_rest(struct parser *p);

/*
 * Source with errors still gives a tree. A negative result means no answer: clang crashed or took
 * too long, the helper is missing, or a stop was requested (-ECANCELED).
 */
int parser_parse(struct parser *p, const char *source, const struct dialect *dialect,
                 struct tree **ret, struct error *error);

/*
 * The source with its conditionals decided and its own macros and those of -D expanded. Pragmas
 * stay, and so do OpenCL's macros, such as INT_MAX. Every token stays on the line of its use.
 */
int parser_preprocess(struct parser *p, const char *source, const struct dialect *dialect,
                      char **ret, struct error *error);
