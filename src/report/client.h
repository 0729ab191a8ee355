/* HTTP requests to one tracker. No message from here holds its secret or the path of its URL. */
#pragma once

#include "base/json.h"
#include "report/tracker.h"

struct client {
    const struct tracker_config *config;
    char *secret;           /* NULL if the tracker has none */
    struct strings headers; /* "Name: value", for every request */
    /*
     * For a dry run, an array: writes are added to it as {"method", "url", "headers", "body"}
     * instead of being sent, and reads find nothing. The caller owns it.
     */
    json_t *recorded;
    uint64_t last_write_ms;
    uint32_t wait_s; /* how long the last reply asked to be left alone */
    char *next_page; /* as the last reply named it, on the same server; or NULL */
};

/* Reads the secret, which may have changed since the last message. */
int client_begin(struct client *c, struct error *error);
/* Wipes the secret and the headers. */
void client_end(struct client *c);

/*
 * Succeeds on a 2xx. `body` and `ret` may be NULL; with `ret`, the reply must be JSON. -EPERM is a
 * refusal that trying again will not change, -EBUSY a rate limit, and -ECANCELED a stop request.
 * After any other error the request may or may not have taken effect.
 */
int client_request(struct client *c, const char *method, const char *url, const char *body,
                   json_t **ret, struct error *error);
/* The same with a JSON body, whose reference it takes. */
int client_send(struct client *c, const char *method, const char *url, json_t *body, json_t **ret,
                struct error *error);

/* Returns early, with -ECANCELED, on a stop request. */
int client_sleep(uint64_t ms, struct error *error);
