/* Gitea and Forgejo. Their API follows GitHub's, except that labels go by number. */
#include "report/forge.h"

enum { MAX_LABEL_PAGES = 20 };

static bool index_labels(void *context, const json_t *page)
{
    size_t i;
    const json_t *label;
    json_array_foreach (page, i, label)
        if (json_get_text(label, "name"))
            json_object_set(context, json_get_text(label, "name"), json_object_get(label, "id"));
    return false;
}

static int label_ids(struct client *c, const char *project_url, json_t **ret,
                     struct strings *unknown, struct error *error)
{
    AUTO_FREE char *url = xasprintf("%s/labels?limit=50&page=", project_url);
    json_auto_t *by_name = json_object();
    const int r = forge_pages(c, url, MAX_LABEL_PAGES, index_labels, by_name, error);
    if (r < 0)
        return r;
    const struct strings *names = &c->config->labels;
    *ret = json_array();
    for (size_t i = 0; i < names->count; i++) {
        json_t *id = json_object_get(by_name, names->items[i]);
        if (id)
            json_array_append(*ret, id);
        else
            strings_add(unknown, names->items[i]);
    }
    return 0;
}

static const struct forge gitea = {
    GITHUB_WORDS,
    .api_path = "/api/v1",
    .authorization = "Authorization: token ",
    .list_issues = "/issues?state=all&type=issues&limit=50&page=",
    .list_comments = "?limit=50&page=",
    /* What its oldest databases hold. */
    .body_limit = 65535,
    .labels = label_ids,
};

const struct tracker_type tracker_gitea = {
    .name = "gitea",
    .forge = &gitea,
    .daily_cap = 50,
    .send = forge_send,
    .test = forge_test,
};
