/* Which bugs or outcomes a list shows. */
#pragma once

#include "base/buf.h"
#include "base/error.h"
#include "base/json.h"

/* An empty or NULL list, and a 0, let everything through. */
struct filter {
    const struct strings *drivers, *outcomes;
    const struct strings *statuses; /* for bugs */
    const struct strings *verdicts; /* for outcomes */
    int64_t since, until;           /* since <= time < until; of a bug, when it was first seen */
    int64_t id;                     /* of a bug */
    uint32_t limit, offset;
};

/* A filter as a user gives it, with the lists that it points to. Zero lets everything through. */
struct given_filter {
    struct filter filter;
    struct strings drivers, outcomes, statuses, verdicts;
};

/*
 * Reads one value of driver, outcome, status or verdict, which may hold several words, or of since
 * or until. A time is 2026-01-31 or 2026-01-31T12:00[:00][Z], in UTC, or a time ago such as 7d;
 * `until` includes all of what it names, as a date its whole day. Any other name is passed over.
 */
int filter_read(struct given_filter *given, const char *name, const char *value,
                struct error *error);
void given_filter_clear(struct given_filter *given);
#define AUTO_GIVEN_FILTER AUTO(given_filter_clear) struct given_filter

/* Whether a list of a filter holds anything. */
bool filter_has(const struct strings *words);

/* The rest is for the files of src/store. */

#define STATUS_WORDS "new open regressed fixed duplicate ignored"
#define FAILED_VERDICT_WORDS "driver-bug invalid-kernel inconclusive"
#define VERDICT_WORDS "ok " FAILED_VERDICT_WORDS
#define OUTCOME_WORDS "pass wrong crash hang build-error api-error skip"

/* Adds the text as an SQL string. */
void filter_quote(struct buf *query, const char *text);
/* These add " AND ..." to a query, unless the filter's field is empty. */
void filter_words(struct buf *query, const char *column, const struct strings *words);
void filter_number(struct buf *query, const char *comparison, int64_t number);
/* The same for all that a filter asks of `bugs b`, but its statuses and its id. */
void filter_bugs(struct buf *query, const struct filter *filter);
/* Adds LIMIT and OFFSET. */
void filter_page(struct buf *query, const struct filter *filter);
