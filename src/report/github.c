/* GitHub and GitHub Enterprise Server. */
#include "report/forge.h"

static char *api_root(const char *site)
{
    /* An Enterprise Server's url ends in /api/v3 already. */
    return xstrdup(str_eq(site, "https://github.com") ? "https://api.github.com" : site);
}

static const struct forge github = {
    .default_url = "https://api.github.com",
    .projects_path = "/repos/",
    .api_root = api_root,
    .authorization = "Authorization: Bearer ",
    .headers = { "Accept: application/vnd.github+json", "X-GitHub-Api-Version: 2022-11-28" },
    .list_issues = "/issues?state=all&sort=created&direction=desc&per_page=100&page=",
    .list_comments = "?per_page=100&page=",
    .comments = "/comments",
    .number_key = "number",
    .body_key = "body",
    .url_key = "html_url",
    .has_issues_key = "has_issues",
    .change_method = "PATCH",
    .change_key = "state",
    .close = "closed",
    .reopen = "open",
    .body_limit = 65536,
};

const struct tracker_type tracker_github = {
    .name = "github",
    .forge = &github,
    .daily_cap = 50,
    .write_gap_ms = 1000,
    .limit_wait_s = 60,
    .send = forge_send,
    .test = forge_test,
};
