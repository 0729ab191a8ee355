/* One HTTP request and its reply, through libcurl. */
#pragma once

#include "base/buf.h"
#include "base/error.h"
#include "base/str.h"

struct request {
    const char *method, *url;
    const struct strings *headers;
    const char *body;    /* may be NULL */
    const char *ca_file; /* may be NULL */
    uint32_t timeout_s;
};

struct reply {
    long status;
    struct buf body;
    struct strings headers;
    char *location; /* absolute; NULL unless it is a redirect */
};

void reply_clear(struct reply *r);
#define AUTO_REPLY AUTO(reply_clear) struct reply
/* NULL if there is none. */
const char *reply_header(const struct reply *r, const char *name);

/* Any status is a success. -ETIMEDOUT, -ECANCELED on a stop request, and otherwise -EIO. */
int exchange(const struct request *request, struct reply *reply, struct error *error);
