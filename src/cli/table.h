/* Aligned columns on standard output. Colour, and wrapping the last column to fit, on a terminal
 * only. */
#pragma once

#include "base/str.h"

struct table {
    struct libscols_table *columns;
    struct libscols_line *row; /* the last */
    size_t n_cells;
};

/* The headings are separated by blanks: "DRIVER OUTCOME DETAIL". */
void table_start(struct table *t, const char *headings);
/* The next cell. One that is just an outcome, a verdict or a status gets that word's colour. */
void table_add_text(struct table *t, const char *text);
void table_add(struct table *t, const char *format, ...) PRINTF(2, 3);
void table_print(const struct table *t);
void table_free(struct table *t);
#define AUTO_TABLE AUTO(table_free) struct table
