/* Of a filter, only the conditions in use are written into the query, so that SQLite can pick an
 * index. */
#include <inttypes.h>
#include <time.h>

#include "base/duration.h"
#include "store/private.h"

static int check_words(const struct strings *words, const char *what, const char *choices,
                       struct error *error)
{
    for (size_t i = 0; words && i < words->count; i++)
        if (!str_has_word(choices, words->items[i]))
            return FAIL(error, EINVAL, "'%s' is no %s; choose from: %s", words->items[i], what,
                        choices);
    return 0;
}

int filter_check(const struct filter *filter, struct error *error)
{
    int r = check_words(filter->statuses, "status", STATUS_WORDS, error);
    if (r == 0)
        r = check_words(filter->outcomes, "outcome",
                        "pass wrong crash hang build-error api-error skip", error);
    return r < 0 ? r : check_words(filter->verdicts, "verdict", "ok " FAILED_VERDICT_WORDS, error);
}

static bool read_date(const char *text, const char *format, int64_t *ret)
{
    struct tm parts = { 0 };
    const char *rest = strptime(text, format, &parts);
    if (!rest || (*rest && !str_eq(rest, "Z")))
        return false;
    /* timegm turns the 31st of February into a day of March. */
    const int day = parts.tm_mday;
    *ret = timegm(&parts);
    return parts.tm_mday == day;
}

int filter_parse_time(const char *text, bool is_end, int64_t *ret, struct error *error)
{
    static const struct {
        const char *format;
        int64_t seconds;
    } forms[] = { { "%Y-%m-%d", 86400 },
                  { "%Y-%m-%dT%H:%M", 60 },
                  { "%Y-%m-%d %H:%M", 60 },
                  { "%Y-%m-%dT%H:%M:%S", 1 },
                  { "%Y-%m-%d %H:%M:%S", 1 } };
    int64_t at = 0;
    for (size_t i = 0; i < ARRAY_SIZE(forms); i++)
        if (read_date(text, forms[i].format, &at)) {
            *ret = MAX(at + (is_end ? forms[i].seconds : 0), 1); /* 0 would mean no limit */
            return 0;
        }
    /* A bare number could as well be a year, or Unix time. */
    uint32_t ago = 0;
    if (!text[strspn(text, "0123456789")] || duration_parse(text, &ago, NULL) < 0)
        return FAIL(error, EINVAL, "'%s' is no time; write 2026-01-31, 2026-01-31T12:00 or 7d",
                    text);
    *ret = time(NULL) - ago + is_end;
    return 0;
}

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
