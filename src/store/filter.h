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
