/* A tracker: a place that is told when a bug is opened, fixed or regressed. */
#pragma once

#include "base/buf.h"
#include "base/error.h"
#include "base/str.h"

struct client;
struct notice;
struct receipt;

struct tracker_type {
    const char *name;
    const struct forge *forge; /* NULL unless it keeps issues */
    bool url_is_secret;
    bool retries_refusals; /* only 410 is final */
    uint32_t daily_cap;
    uint32_t write_gap_ms;
    uint32_t limit_wait_s; /* after a rate limit that names no time */
    /* Errors are those of client_request. On success it may add to the receipt, or drop it. */
    int (*send)(struct client *c, const struct notice *notice, struct receipt *receipt,
                struct error *error);
    /* Shows that the settings work, and opens no issue. Says in `done` what it did. */
    int (*test)(struct client *c, struct buf *done, struct error *error);
};

/* A [tracker NAME] section. Zero it, set `name`, and give each line to tracker_config_set. */
struct tracker_config {
    char *name;
    const struct tracker_type *type;
    char *url;              /* NULL: the service's own, or the secret if that is a URL */
    char *project;          /* OWNER/REPOSITORY, or a GitLab path or id */
    char *secret_file;      /* holds the token, the signing secret, or Slack's URL */
    char *credential;       /* the same, as the name of a systemd credential */
    char *ca_file;          /* NULL: the system's certificates */
    struct strings drivers; /* empty: all */
    struct strings labels;
    uint32_t daily_cap;  /* opened and regressed bugs in 24 hours; 0: the default */
    uint32_t timeout_s;  /* of one request; 0: the default */
    bool skips_approval; /* added and captured cases go out without `bugctl approve` */
};

/* Frees what it holds, `name` too. */
void tracker_config_clear(struct tracker_config *t);

/* The caller frees *ret, which is NULL if the tracker has no secret. */
int tracker_read_secret(const struct tracker_config *t, char **ret, struct error *error);
