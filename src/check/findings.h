/* The checker's answer: see driver/checker_protocol.h. */
#pragma once

#include "check/checker.h"

/* One line of the checker's answer. */
struct finding {
    const char *word; /* "problem", "depends", ... */
    const char *kind; /* "" for a word that has none */
    uint32_t line, column;
    const char *text; /* the rest of the line */
};

struct findings {
    struct finding *items;
    size_t count;
    char *storage;
};

/* `text` may be NULL. Lines that make no sense are passed over. */
void findings_parse(const char *text, struct findings *ret);
void findings_free(struct findings *f);
#define AUTO_FINDINGS AUTO(findings_free) struct findings

/* The first with that word, and with that kind unless it is NULL; or NULL. */
const struct finding *findings_find(const struct findings *f, const char *word, const char *kind);
size_t findings_count(const struct findings *f, const char *word);
