/* Prepared statements, kept for the next use of the same text: preparing costs more than running.
 */
#pragma once

#include <sqlite3.h>

enum { STATEMENTS_KEPT = 128 };

/* Zero is empty. The most recently used come first. */
struct statements {
    sqlite3_stmt *items[STATEMENTS_KEPT];
    int count;
};

/* The caller has it alone until it gives it back. NULL on a failure, which `db` describes. */
sqlite3_stmt *statements_take(struct statements *kept, sqlite3 *db, const char *text);
/* Accepts NULL. */
void statements_give_back(struct statements *kept, sqlite3_stmt *statement);
void statements_clear(struct statements *kept);
