/*
 * Reads a filter from flags or from a URL, and writes it as SQL. Only the conditions in use are
 * written, so that SQLite can pick an index.
 */
#include "store/filter.h"

#include <inttypes.h>
#include <sqlite3.h>
#include <time.h>

#include "base/duration.h"

#define DIGITS "0123456789"

static bool read_date(const char *text, const char *format, int64_t *ret)
{
    struct tm parts = { 0 };
    /* strptime would take 31-01-26 for a day of the year 31. */
    const char *rest = strspn(text, DIGITS) == 4 ? strptime(text, format, &parts) : NULL;
    if (!rest || (*rest && !str_eq(rest, "Z")))
        return false;
    /* timegm turns the 31st of February into a day of March. */
    const int day = parts.tm_mday;
    *ret = timegm(&parts);
    return parts.tm_mday == day;
}

static int read_time(const char *text, bool is_end, int64_t *ret, struct error *error)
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
    if (!text[strspn(text, DIGITS)] || duration_parse(text, &ago, NULL) < 0)
        return FAIL(error, EINVAL, "'%s' is no time; write 2026-01-31, 2026-01-31T12:00 or 7d",
                    text);
    *ret = time(NULL) - ago + is_end;
    return 0;
}

/* With no `choices`, any word will do. */
static int read_words(const char *text, const char *what, const char *choices,
                      struct strings *words, struct error *error)
{
    AUTO_STRINGS given = { 0 };
    strings_split(&given, text, ", ");
    for (size_t i = 0; i < given.count; i++) {
        const char *word = given.items[i];
        if (choices && !str_has_word(choices, word))
            return FAIL(error, EINVAL, "'%s' is no %s; choose from: %s", word, what, choices);
        if (!strings_has(words, word))
            strings_add(words, word);
    }
    return 0;
}

int filter_read(struct given_filter *given, const char *name, const char *value,
                struct error *error)
{
    struct filter *filter = &given->filter;
    filter->drivers = &given->drivers;
    filter->outcomes = &given->outcomes;
    filter->statuses = &given->statuses;
    filter->verdicts = &given->verdicts;
    if (str_eq(name, "driver"))
        return read_words(value, name, NULL, &given->drivers, error);
    if (str_eq(name, "outcome"))
        return read_words(value, name, OUTCOME_WORDS, &given->outcomes, error);
    if (str_eq(name, "status"))
        return read_words(value, name, STATUS_WORDS, &given->statuses, error);
    if (str_eq(name, "verdict"))
        return read_words(value, name, VERDICT_WORDS, &given->verdicts, error);
    if (str_eq(name, "since"))
        return read_time(value, false, &filter->since, error);
    return str_eq(name, "until") ? read_time(value, true, &filter->until, error) : 0;
}

void given_filter_clear(struct given_filter *given)
{
    strings_free(&given->drivers);
    strings_free(&given->outcomes);
    strings_free(&given->statuses);
    strings_free(&given->verdicts);
}

bool filter_has(const struct strings *words)
{
    return words && words->count;
}

void filter_quote(struct buf *query, const char *text)
{
    char *quoted = sqlite3_mprintf("%Q", text);
    buf_adds(query, quoted ? quoted : "NULL");
    sqlite3_free(quoted);
}

void filter_words(struct buf *query, const char *column, const struct strings *words)
{
    if (!filter_has(words))
        return;
    buf_addf(query, " AND %s IN (", column);
    for (size_t i = 0; i < words->count; i++) {
        buf_adds(query, i ? ", " : "");
        filter_quote(query, words->items[i]);
    }
    buf_addc(query, ')');
}

void filter_number(struct buf *query, const char *comparison, int64_t number)
{
    if (number)
        buf_addf(query, " AND %s %" PRId64, comparison, number);
}

void filter_bugs(struct buf *query, const struct filter *filter)
{
    /* A bug that two drivers share has a duplicate in the second. */
    if (filter_has(filter->drivers)) {
        buf_adds(query, " AND (true");
        filter_words(query, "b.driver", filter->drivers);
        buf_adds(query, " OR b.id IN (SELECT duplicate_of FROM bugs WHERE duplicate_of NOT NULL");
        filter_words(query, "driver", filter->drivers);
        buf_adds(query, "))");
    }
    filter_words(query, "b.outcome", filter->outcomes);
    filter_number(query, "b.first_seen >=", filter->since);
    filter_number(query, "b.first_seen <", filter->until);
}

void filter_page(struct buf *query, const struct filter *filter)
{
    buf_addf(query, " LIMIT %" PRId64 " OFFSET %" PRIu32,
             filter->limit ? (int64_t)filter->limit : -1, filter->offset);
}
