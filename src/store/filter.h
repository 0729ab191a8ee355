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

/* Whether each status, outcome and verdict is one. The message lists the choices. */
int filter_check(const struct filter *filter, struct error *error);
/*
 * Reads 2026-01-31, 2026-01-31T12:00[:00][Z], all in UTC, or a time ago such as 7d. With `is_end`
 * the result is just past what was named, so that a date includes its whole day.
 */
int filter_parse_time(const char *text, bool is_end, int64_t *ret, struct error *error);
