/* A tracker: a place that is told when a bug is opened, fixed or regressed. */
#pragma once

#include "base/error.h"
#include "base/str.h"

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

/* Messages name the key and the cause; the caller adds the file and the line. */
int tracker_config_set(struct tracker_config *t, const char *key, const char *value,
                       struct error *error);
/* Whether the section is complete. It reads no secret: most users of bugctl may not. */
int tracker_config_check(const struct tracker_config *t, struct error *error);
/* Frees what it holds, `name` too. */
void tracker_config_clear(struct tracker_config *t);

/* The caller frees *ret, which is NULL if the tracker has no secret. */
int tracker_read_secret(const struct tracker_config *t, char **ret, struct error *error);
