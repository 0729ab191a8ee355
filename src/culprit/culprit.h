/* The stage and pass of a stack that cause a bug, and what shows that. */
#pragma once

#include "base/json.h"

/* It owns its texts, but for the stage. What is unknown is NULL. */
struct culprit {
    const char *stage; /* as in driver/stacks/compiler.h */
    char *pass;
    bool exposes;            /* the pass only brings out a fault that lies elsewhere */
    struct strings evidence; /* sentences */
    char *avoided_by;        /* the narrowest option or NAME=VALUE */
    char *before, *after;    /* the IR or assembly on its two sides */
    struct strings dumps;    /* commands, for a folder that has the report's files */
    char *instruction_set;
    struct strings fails_on, passes_on; /* other instruction sets */
    struct strings shared_with;         /* other drivers of the stack that have this very fault */
};

void culprit_clear(struct culprit *c);
#define AUTO_CULPRIT AUTO(culprit_clear) struct culprit
/* Adds a sentence to the evidence. */
void culprit_note(struct culprit *c, const char *format, ...) PRINTF(2, 3);

/* "culprit" in docs/report.schema.json. */
json_t *culprit_json(const struct culprit *c);

/* These take that JSON, or NULL. The caller frees the results. */

/* "vectoriser: vplan-vec"; NULL if the stage is unknown. */
char *culprit_name(const json_t *culprit);
/* The title with that name at its end, in place of the `earlier` culprit's. */
char *culprit_title(const char *title, const json_t *earlier, const json_t *culprit);
