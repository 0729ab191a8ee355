/* Reads a [tracker] section. No message repeats a URL or a secret. */
#include "report/section.h"

#include <strings.h>

#include "base/duration.h"
#include "base/ini_file.h"
#include "base/suggest.h"
#include "report/forge.h"
#include "report/url.h"

#define KEYS \
    "type url project secret_file credential ca_file driver label daily_cap timeout approval"

enum { MAX_TIMEOUT_S = 600 };

static const struct tracker_type *const types[] = {
    &tracker_webhook, &tracker_github, &tracker_gitlab, &tracker_gitea, &tracker_slack,
};

static int set_type(struct tracker_config *t, const char *value, struct error *error)
{
    const char *name = strcasecmp(value, "mattermost") == 0 ? "slack"
                       : strcasecmp(value, "forgejo") == 0  ? "gitea"
                                                            : value;
    for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
        if (strcasecmp(types[i]->name, name) == 0) {
            t->type = types[i];
            return 0;
        }
    }
    return FAIL(error, EINVAL, "type must be webhook, github, gitlab, gitea or slack, not '%s'",
                value);
}

static int set_text(char **field, const char *value)
{
    free(*field);
    *field = xstrdup(value);
    return 0;
}

static int set_url(struct tracker_config *t, const char *value, struct error *error)
{
    AUTO_FREE char *origin = url_origin(value);
    if (!origin)
        return FAIL(error, EINVAL,
                    "url must be a valid address that starts with https:// or http://");
    return set_text(&t->url, value);
}

static int set_credential(struct tracker_config *t, const char *value, struct error *error)
{
    if (strchr(value, '/'))
        return FAIL(error, EINVAL,
                    "credential is a name from LoadCredential=; for a path, use secret_file");
    return set_text(&t->credential, value);
}

static int add_items(struct strings *list, const char *value, const char *separators)
{
    AUTO_STRINGS items = { 0 };
    strings_split(&items, value, separators);
    for (size_t i = 0; i < items.count; i++) {
        const char *item = str_trim(items.items[i]);
        if (*item && !strings_has(list, item))
            strings_add(list, item);
    }
    return 0;
}

static int set_daily_cap(struct tracker_config *t, const char *value, struct error *error)
{
    uint64_t cap;
    if (str_to_u64(value, UINT32_MAX, &cap) < 0 || cap == 0)
        return FAIL(error, EINVAL, "daily_cap must be a number from 1 up, not '%s'", value);
    t->daily_cap = (uint32_t)cap;
    return 0;
}

static int set_timeout(struct tracker_config *t, const char *value, struct error *error)
{
    uint32_t seconds;
    if (duration_parse(value, &seconds, NULL) < 0 || seconds == 0 || seconds > MAX_TIMEOUT_S)
        return FAIL(error, EINVAL, "timeout must be from 1s to 10m, not '%s'", value);
    t->timeout_s = seconds;
    return 0;
}

static int set_approval(struct tracker_config *t, const char *value, struct error *error)
{
    bool needed = true;
    if (ini_file_bool(value, &needed, NULL) < 0)
        return FAIL(error, EINVAL, "approval must be yes or no, not '%s'", value);
    t->skips_approval = !needed;
    return 0;
}

static int unknown_key(const char *key, struct error *error)
{
    if (str_has_word("secret token password", key))
        return FAIL(error, EINVAL,
                    "a %s does not belong here: put it in a file, and set secret_file", key);
    AUTO_STRINGS keys = { 0 };
    strings_split(&keys, KEYS, " ");
    AUTO_FREE char *hint = suggest(key, &keys);
    return FAIL(error, EINVAL, "a tracker has no key '%s'%s", key, hint);
}

int tracker_config_set(struct tracker_config *t, const char *key, const char *value,
                       struct error *error)
{
    if (!str_has_word(KEYS, key))
        return unknown_key(key, error);
    if (!*value)
        return FAIL(error, EINVAL, "%s needs a value", key);
    if (str_eq(key, "type"))
        return set_type(t, value, error);
    if (str_eq(key, "url"))
        return set_url(t, value, error);
    if (str_eq(key, "project"))
        return set_text(&t->project, value);
    if (str_eq(key, "secret_file"))
        return set_text(&t->secret_file, value);
    if (str_eq(key, "credential"))
        return set_credential(t, value, error);
    if (str_eq(key, "ca_file"))
        return set_text(&t->ca_file, value);
    if (str_eq(key, "driver"))
        return add_items(&t->drivers, value, ", \t");
    if (str_eq(key, "label"))
        return add_items(&t->labels, value, ",");
    if (str_eq(key, "daily_cap"))
        return set_daily_cap(t, value, error);
    if (str_eq(key, "timeout"))
        return set_timeout(t, value, error);
    return set_approval(t, value, error);
}

static bool has_secret(const struct tracker_config *t)
{
    return t->secret_file || t->credential;
}

static int check_forge(const struct tracker_config *t, struct error *error)
{
    if (!t->url && !t->type->forge->default_url)
        return FAIL(error, EINVAL, "tracker %s needs the url of its server", t->name);
    AUTO_FREE char *project = forge_project_url(t);
    if (!project)
        return FAIL(error, EINVAL, "tracker %s needs project = OWNER/REPOSITORY", t->name);
    if (!has_secret(t))
        return FAIL(error, EINVAL, "tracker %s needs a token: set secret_file or credential",
                    t->name);
    return 0;
}

int tracker_config_check(const struct tracker_config *t, struct error *error)
{
    if (!t->type)
        return FAIL(error, EINVAL,
                    "tracker %s needs a type: webhook, github, gitlab, gitea or slack", t->name);
    if (t->secret_file && t->credential)
        return FAIL(error, EINVAL, "tracker %s has both secret_file and credential", t->name);
    if (t->type->forge)
        return check_forge(t, error);
    if (t->project || t->labels.count > 0)
        return FAIL(error, EINVAL, "tracker %s: a %s tracker has no project or label", t->name,
                    t->type->name);
    if (!t->url && !(t->type->url_is_secret && has_secret(t)))
        return FAIL(error, EINVAL, "tracker %s needs a url%s", t->name,
                    t->type->url_is_secret ? ", best in a file named by secret_file" : "");
    return 0;
}
