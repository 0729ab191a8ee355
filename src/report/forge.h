/* What GitHub, GitLab and Gitea have in common, and the words in which their APIs differ. */
#pragma once

#include "report/service.h"

struct forge {
    /* The API of the hosted service, and its site if that is another host. Either may be NULL. */
    const char *default_url, *default_site;
    const char *api_path;      /* from a server's url to the root of its API: "/api/v4" */
    const char *projects_path; /* from there on: "/repos/" */
    bool escapes_project;
    bool writes_by_id;         /* a renamed project's old path redirects only reads */
    const char *authorization; /* the header, up to the token */
    const char *headers[3];    /* ends in NULL */
    /* Queries that end in "page=". Issues come newest first, and comments oldest first. */
    const char *list_issues, *list_comments;
    const char *comments; /* below an issue */
    const char *number_key, *body_key, *url_key, *has_issues_key;
    const char *change_method, *change_key, *close, *reopen;
    size_t body_limit; /* in bytes */
    /* The labels as a new issue takes them, and those that the project lacks. NULL: the names. */
    int (*labels)(struct client *c, const char *project_url, json_t **ret, struct strings *unknown,
                  struct error *error);
};

/* The words of GitHub's API, which Gitea's follows. */
#define GITHUB_WORDS                                                             \
    .projects_path = "/repos/", .comments = "/comments", .number_key = "number", \
    .body_key = "body", .url_key = "html_url", .has_issues_key = "has_issues",   \
    .change_method = "PATCH", .change_key = "state", .close = "closed", .reopen = "open"

/* The project's address in the API, which the caller frees. NULL if the settings name none. */
char *forge_project_url(const struct tracker_config *t);

/* Replaces that address by one that takes writes, where the two may differ. */
int forge_locate(struct client *c, char **url, struct error *error);

/*
 * Calls `take` with each page of a list, until that returns true or the list ends. `url` ends in
 * "page=".
 */
int forge_pages(struct client *c, const char *url, uint32_t max_pages,
                bool (*take)(void *context, const json_t *page), void *context,
                struct error *error);

/* For struct tracker_type. */
int forge_send(struct client *c, const struct notice *notice, struct receipt *receipt,
               struct error *error);
int forge_test(struct client *c, struct buf *done, struct error *error);

/* For filing.c: adds the headers, and returns the labels for a new issue. */
void forge_authorize(struct client *c);
int forge_labels(struct client *c, const char *project_url, json_t **ret, struct strings *unknown,
                 struct error *error);
