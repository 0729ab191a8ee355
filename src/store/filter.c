/* Only the conditions in use are written into the query, so that SQLite can pick an index. */
#include <inttypes.h>

#include "store/private.h"

void filter_words(struct buf *query, const char *column, const struct strings *words)
{
    if (!words || !words->count)
        return;
    buf_addf(query, " AND %s IN (", column);
    for (size_t i = 0; i < words->count; i++) {
        char *quoted = sqlite3_mprintf("%Q", words->items[i]);
        buf_addf(query, "%s%s", i ? ", " : "", quoted ? quoted : "NULL");
        sqlite3_free(quoted);
    }
    buf_addc(query, ')');
}

void filter_number(struct buf *query, const char *comparison, int64_t number)
{
    if (number)
        buf_addf(query, " AND %s %" PRId64, comparison, number);
}

int filter_rows(struct store *store, struct buf *query, const struct filter *filter,
                const char *key, json_t **ret, struct error *error)
{
    const int64_t limit = filter->limit ? (int64_t)filter->limit : -1;
    buf_adds(query, " LIMIT ? OFFSET ?");
    json_t *rows = NULL;
    const int r = sql_rows(store, SQL(buf_text(query), SQL_INT(limit), SQL_INT(filter->offset)),
                           &rows, error);
    if (r < 0)
        return r;
    *ret = json_pack("{s:o}", key, rows);
    return 0;
}
