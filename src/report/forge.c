/* Finds a project in its server's API, reads lists from it, and tests the settings. */
#include "report/forge.h"

#include "report/url.h"

static void cut_suffix(char *s, const char *suffix)
{
    if (str_ends(s, suffix))
        s[strlen(s) - strlen(suffix)] = '\0';
}

static char *api_root(const struct forge *f, const char *site)
{
    if (str_eq(site, f->default_site))
        return xstrdup(f->default_url);
    return xasprintf("%s%s", site, str_ends(site, f->api_path) ? "" : f->api_path);
}

/* A group may be named "projects" too, but only the root of an API comes before the API's word. */
static bool is_in_api(const struct forge *f, const char *path)
{
    const char *projects = strstr(path, f->projects_path), *api = strstr(path, "/api/v");
    return projects == path || (projects && api && api < projects);
}

static char *project_url(const struct forge *f, const char *site, const char *project)
{
    AUTO_FREE char *root = api_root(f, site);
    if (f->escapes_project) {
        AUTO_FREE char *escaped = url_escape(project);
        return xasprintf("%s%s%s", root, f->projects_path, escaped);
    }
    AUTO_STRINGS parts = { 0 };
    strings_split(&parts, project, "/");
    if (parts.count != 2)
        return NULL;
    AUTO_FREE char *owner = url_escape(parts.items[0]);
    AUTO_FREE char *name = url_escape(parts.items[1]);
    return xasprintf("%s%s%s/%s", root, f->projects_path, owner, name);
}

char *forge_project_url(const struct tracker_config *t)
{
    const struct forge *f = t->type->forge;
    const char *url = t->url ? t->url : f->default_url;
    AUTO_FREE char *origin = url_origin(url);
    AUTO_FREE char *path = url_path(url);
    if (t->project) {
        AUTO_FREE char *site = xasprintf("%s%s", origin, path);
        return project_url(f, site, t->project);
    }
    /* The URL names the project: as the API does, or as a browser shows it. */
    cut_suffix(path, "/issues");
    if (is_in_api(f, path))
        return xasprintf("%s%s", origin, path);
    cut_suffix(path, "/-");
    cut_suffix(path, ".git");
    return *path ? project_url(f, origin, path + 1) : NULL;
}

void forge_authorize(struct client *c)
{
    const struct forge *f = c->config->type->forge;
    strings_take(&c->headers, xasprintf("%s%s", f->authorization, c->secret));
    for (const char *const *header = f->headers; *header; header++)
        strings_add(&c->headers, *header);
}

int forge_locate(struct client *c, char **url, struct error *error)
{
    if (!c->config->type->forge->writes_by_id)
        return 0;
    json_auto_t *project = NULL;
    const int r = client_request(c, "GET", *url, NULL, &project, error);
    const json_int_t id = json_get_integer(project, "id");
    if (id > 0) {
        AUTO_FREE char *by_path = *url;
        *url = xasprintf("%.*s/%lld", (int)(strrchr(by_path, '/') - by_path), by_path, id);
    }
    return r;
}

int forge_pages(struct client *c, const char *url, uint32_t max_pages,
                bool (*take)(void *context, const json_t *page), void *context, struct error *error)
{
    json_auto_t *previous = NULL;
    for (uint32_t number = 1; number <= max_pages; number++) {
        /* GitHub refuses high page numbers, unless they come with the cursor that it gave. */
        const bool linked = number > 1 && c->next_page;
        AUTO_FREE char *page_url = linked ? MOVE(c->next_page) : xasprintf("%s%u", url, number);
        json_auto_t *page = NULL;
        const int r = client_request(c, "GET", page_url, NULL, &page, error);
        if (r < 0)
            return r;
        if (!json_is_array(page))
            return FAIL(error, EPROTO, "the reply is not a list: check url and type");
        /* A short page need not be the last, and some lists come whole whatever the page. */
        if (json_array_size(page) == 0 || json_equal(page, previous) || take(context, page) ||
            (linked && !c->next_page))
            break;
        json_decref(previous);
        previous = MOVE(page);
    }
    return 0;
}

int forge_labels(struct client *c, const char *url, json_t **ret, struct strings *unknown,
                 struct error *error)
{
    const struct forge *f = c->config->type->forge;
    if (c->config->labels.count > 0 && f->labels)
        return f->labels(c, url, ret, unknown, error);
    *ret = c->config->labels.count > 0 ? json_texts(&c->config->labels) : NULL;
    return 0;
}

int forge_test(struct client *c, struct buf *done, struct error *error)
{
    const struct forge *f = c->config->type->forge;
    forge_authorize(c);
    AUTO_FREE char *url = forge_project_url(c->config);
    json_auto_t *project = NULL;
    int r = client_request(c, "GET", url, NULL, &project, error);
    if (r < 0)
        return r;
    if (json_is_false(json_object_get(project, f->has_issues_key)))
        return FAIL(error, EPERM, "the project has its issues turned off");

    AUTO_FREE char *issues_url = xasprintf("%s%s1", url, f->list_issues);
    json_auto_t *labels = NULL;
    AUTO_STRINGS unknown = { 0 };
    r = client_request(c, "GET", issues_url, NULL, NULL, error);
    if (r >= 0)
        r = forge_labels(c, url, &labels, &unknown, error);
    if (r < 0)
        return r;
    if (unknown.count > 0)
        return FAIL(error, ENOENT, "the project has no label '%s'", unknown.items[0]);
    buf_addf(done, "the token can read the issues of %s; nothing was written", url);
    return 0;
}
