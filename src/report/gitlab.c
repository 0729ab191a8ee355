/* GitLab, hosted or self-managed. An issue goes by its iid: its id is the whole server's. */
#include "report/forge.h"

/* GitLab makes the labels that it lacks. */
static int join_labels(struct client *c, const char *project_url, json_t **ret,
                       struct strings *unknown, struct error *error)
{
    (void)project_url;
    (void)unknown;
    (void)error;
    AUTO_FREE char *names = strings_join(&c->config->labels, ",");
    *ret = json_text(names);
    return 0;
}

static const struct forge gitlab = {
    .default_url = "https://gitlab.com",
    .projects_path = "/projects/",
    .api_path = "/api/v4",
    .escapes_project = true,
    .writes_by_id = true,
    .authorization = "PRIVATE-TOKEN: ",
    .list_issues = "/issues?scope=all&order_by=created_at&sort=desc&per_page=100&page=",
    .list_comments = "?order_by=created_at&sort=asc&per_page=100&page=",
    .comments = "/notes",
    .number_key = "iid",
    .body_key = "description",
    .url_key = "web_url",
    .has_issues_key = "issues_enabled",
    .change_method = "PUT",
    .change_key = "state_event",
    .close = "close",
    .reopen = "reopen",
    /* It takes 1 MiB, but nobody reads that, and a page of such issues must fit in memory. */
    .body_limit = 200000,
    .labels = join_labels,
};

const struct tracker_type tracker_gitlab = {
    .name = "gitlab",
    .forge = &gitlab,
    .daily_cap = 50,
    .limit_wait_s = 60,
    .send = forge_send,
    .test = forge_test,
};
