/* GitHub and GitHub Enterprise Server. */
#include "report/forge.h"

static const struct forge github = {
    GITHUB_WORDS,
    .default_url = "https://api.github.com",
    .default_site = "https://github.com",
    .api_path = "", /* an Enterprise Server's url ends in /api/v3 already */
    .authorization = "Authorization: Bearer ",
    .headers = { "Accept: application/vnd.github+json", "X-GitHub-Api-Version: 2022-11-28" },
    .list_issues = "/issues?state=all&sort=created&direction=desc&per_page=100&page=",
    .list_comments = "?per_page=100&page=",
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
