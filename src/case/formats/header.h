/* The lines of a piglit header, sorted into sections but not yet understood. */
#pragma once

#include "case/formats/reader.h"

struct entry {
    char *key, *value; /* the key of a `#@` line is in lower case, and may be empty */
    uint32_t line;
    bool extension; /* from a `#@` line */
};

struct section {
    uint32_t line; /* 0: the header has no such section */
    struct entry *entries;
    size_t n_entries;
};

struct header {
    struct section config;
    struct section *tests;
    size_t n_tests;
    char *source; /* of [program source], after enough newlines to keep its line numbers */
};

/* `text` starts at the reader's line. The caller frees `out` even after a failure. */
int header_split(struct reader *r, const char *text, struct header *out);
void header_free(struct header *h);

/* Replaces *text with the entry's value, which on a `#@` line may be quoted. */
int entry_text(const struct reader *r, const struct entry *e, char **text);
/* The last entry with that key, or NULL. */
const struct entry *section_entry(const struct section *s, const char *key);
