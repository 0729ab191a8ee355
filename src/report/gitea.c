/* Gitea and Forgejo. Their API follows GitHub's, except that labels go by number. */
#include "report/forge.h"

#include "report/url.h"

enum { MAX_LABEL_PAGES = 20 };

static bool index_labels(void *context, const json_t *page)
{
    size_t i;
    const json_t *label;
    json_array_foreach (page, i, label)
        if (json_get_text(label, "name") && !json_object_get(context, json_get_text(label, "name")))
            json_object_set(context, json_get_text(label, "name"), json_object_get(label, "id"));
    return false;
}

static bool has_all(const json_t *by_name, const struct strings *names)
{
    for (size_t i = 0; i < names->count; i++)
        if (!json_object_get(by_name, names->items[i]))
            return false;
    return true;
}

/* An issue may have the labels of the organisation too, which the project does not list. */
static int index_owners_labels(struct client *c, const char *project_url, json_t *by_name,
                               struct error *error)
{
    json_auto_t *project = NULL;
    int r = client_request(c, "GET", project_url, NULL, &project, error);
    const char *login = json_get_text(json_object_get(project, "owner"), "login");
    if (!login)
        return r;
    AUTO_FREE char *owner = url_escape(login);
    /* The root of the API, then /repos/OWNER/NAME. */
    AUTO_FREE char *root = xstrdup(project_url);
    for (int i = 0; i < 3 && strrchr(root, '/'); i++)
        *strrchr(root, '/') = '\0';
    AUTO_FREE char *url = xasprintf("%s/orgs/%s/labels?limit=50&page=", root, owner);
    r = forge_pages(c, url, MAX_LABEL_PAGES, index_labels, by_name, error);
    /* The owner is a user, or the token may not read the organisation. */
    return r == -EPERM ? 0 : r;
}

static int label_ids(struct client *c, const char *project_url, json_t **ret,
                     struct strings *unknown, struct error *error)
{
    AUTO_FREE char *url = xasprintf("%s/labels?limit=50&page=", project_url);
    json_auto_t *by_name = json_object();
    const struct strings *names = &c->config->labels;
    int r = forge_pages(c, url, MAX_LABEL_PAGES, index_labels, by_name, error);
    if (r >= 0 && !has_all(by_name, names))
        r = index_owners_labels(c, project_url, by_name, error);
    if (r < 0)
        return r;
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
