/* Bugs in brief, as `bugctl list` and the commands that change a bug print them. */
#pragma once

#include "cli/cli.h"
#include "store/store.h"

#define BUG_TABLE_HEADINGS "ID DRIVER OUTCOME STATUS HITS FOUND TITLE"

/* Adds a row of bugs_each to the struct table that is its context. */
json_row_fn bug_table_add;
/* Prints an array of them. */
void bug_table_print(const json_t *bugs);
/* Adds each bug once, and for a duplicate the bug that it points to. */
int bug_table_heads(struct store *store, const struct ids *bugs, struct ids *out,
                    struct error *error);
/* The rows of these bugs, as an array. */
int bug_table_rows(struct store *store, const struct ids *bugs, json_t **ret, struct error *error);
/* Prints those rows as the command's result: {"bugs": rows}, or a table. */
void bug_table_answer(const struct cli *cli, json_t *rows);

/* Reads the operands as ids of bugs that exist. */
int bug_table_operands(const struct cli *cli, struct store *store, struct ids *out,
                       struct error *error);

/* Returns 1, or 0 if there was nothing to change. */
typedef int bug_change_fn(const struct cli *cli, struct store *store, const struct ids *bugs,
                          size_t i, struct error *error);
/* Runs a whole command that changes each bug it names. `unchanged` follows "bug 3". */
int bug_table_change(const struct cli *cli, bug_change_fn *change, const char *unchanged,
                     struct error *error);
