/* How a driver failed, and the one test of whether two failures are the same. */
#pragma once

#include "driver/outcome.h"

struct failure {
    enum outcome outcome;
    enum phase phase;
    char *signature; /* may be NULL */
    char *library;   /* as signature_library gives it */
    int32_t code;    /* the signal or the API's error */
    bool guard;      /* a write outside a buffer */
};

/* An execution that ran to its end is taken to be wrong. `again` is as for signature_of. */
struct failure failure_of(const struct execution *e, const struct execution *again);
void failure_clear(struct failure *f);
#define AUTO_FAILURE AUTO(failure_clear) struct failure

enum likeness {
    LIKENESS_NONE,
    /* The same outcome and phase. That is a repeat: corrupt memory crashes anywhere. */
    LIKENESS_KIND,
    LIKENESS_SAME,
};

enum likeness failure_likeness(const struct failure *a, const struct failure *b);
/* Whether two that are not the same are likely to come from one fault. */
bool failures_are_akin(const struct failure *a, const struct failure *b);
