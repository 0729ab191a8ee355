#include "store/statements.h"

#include "base/str.h"

sqlite3_stmt *statements_take(struct statements *kept, sqlite3 *db, const char *text)
{
    sqlite3_stmt *statement = NULL;
    for (int i = 0; i < kept->count; i++) {
        if (!str_eq(sqlite3_sql(kept->items[i]), text))
            continue;
        statement = kept->items[i];
        for (kept->count--; i < kept->count; i++)
            kept->items[i] = kept->items[i + 1];
        return statement;
    }
    return sqlite3_prepare_v2(db, text, -1, &statement, NULL) == SQLITE_OK ? statement : NULL;
}

void statements_give_back(struct statements *kept, sqlite3_stmt *statement)
{
    if (!statement)
        return;
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    if (kept->count == STATEMENTS_KEPT)
        sqlite3_finalize(kept->items[--kept->count]);
    for (int i = kept->count++; i > 0; i--)
        kept->items[i] = kept->items[i - 1];
    kept->items[0] = statement;
}

void statements_clear(struct statements *kept)
{
    while (kept->count > 0)
        sqlite3_finalize(kept->items[--kept->count]);
}
