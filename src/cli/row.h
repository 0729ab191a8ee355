/* One line of `bugctl run`: a case file on a driver. */
#pragma once

#include "judge/judge.h"

enum change {
    CHANGE_NONE,      /* as in the baseline, or there is none */
    CHANGE_REGRESSED, /* a new failure, a different one, or a pass that is now skipped */
    CHANGE_FIXED,
};

struct row {
    const char *path;
    const struct result *result;
    const struct strings *assumed; /* about the launch; may be NULL */
    enum change change;
    bool known; /* the baseline has this failure */
};

/* A failure or an invalid kernel. */
bool result_is_bad(const struct result *r);
/* A plain skip has judged nothing, so it has none. */
const char *result_verdict_shown(const struct result *r);
bool result_is_plain_skip(const struct result *r);
/* Whether it makes the run fail. */
bool row_fails(const struct row *row);
json_t *row_json(const struct row *row);
