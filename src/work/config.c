/* Each kind of section has a table of keys, and each key a reader and a place in the struct. */
#include "work/config.h"

#include <unistd.h>

#include "base/confine.h"
#include "base/duration.h"
#include "base/file.h"
#include "base/ini_file.h"
#include "base/paths.h"
#include "base/suggest.h"
#include "case/case.h"
#include "report/section.h"

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static const struct daemon_config daemon_defaults = {
    .interval_s = HOUR,
    .reduce_time_s = 10 * MINUTE,
    .keep_passes_s = 30 * DAY,
};

static int read_text(const char *value, void *field, struct error *error)
{
    (void)error;
    *(char **)field = xstrdup(value);
    return 0;
}

static int read_item(const char *value, void *field, struct error *error)
{
    (void)error;
    strings_add(field, value);
    return 0;
}

static int read_names(const char *value, void *field, struct error *error)
{
    (void)error;
    strings_split(field, value, ", \t");
    return 0;
}

static int read_setting(const char *value, void *field, struct error *error)
{
    const size_t length = strspn(value, NAME_CHARACTERS);
    if (length == 0 || value[length] != '=')
        return FAIL(error, EINVAL, "expected NAME=VALUE, with no blank before the '='");
    AUTO_FREE char *setting = xstrdup(value);
    const int r = ini_file_unquote(setting + length + 1, error);
    return r < 0 ? r : read_item(setting, field, error);
}

static int read_bool(const char *value, void *field, struct error *error)
{
    return ini_file_bool(value, field, error);
}

static int read_jobs(const char *value, void *field, struct error *error)
{
    uint64_t jobs;
    if (str_to_u64(value, MAX_JOBS, &jobs) < 0)
        return FAIL(error, EINVAL, "'%s' is not a number from 0 to %d", value, MAX_JOBS);
    *(uint32_t *)field = (uint32_t)jobs;
    return 0;
}

static int read_percent(const char *value, void *field, struct error *error)
{
    AUTO_FREE char *digits = xmemdup(value, strlen(value) - str_ends(value, "%"));
    uint64_t percent;
    if (str_to_u64(str_trim(digits), 100, &percent) < 0)
        return FAIL(error, EINVAL, "'%s' is not a percentage from 0 to 100", value);
    *(uint32_t *)field = (uint32_t)percent;
    return 0;
}

static int read_duration(const char *value, void *field, struct error *error)
{
    return duration_parse(value, field, error);
}

static int read_period(const char *value, void *field, struct error *error)
{
    const int r = read_duration(value, field, error);
    return r == 0 && *(uint32_t *)field == 0 ? FAIL(error, EINVAL, "must be at least 1s") : r;
}

static int read_address(const char *value, void *field, struct error *error)
{
    union address address;
    const int r = address_parse(value, &address, error);
    return r < 0 ? r : read_text(value, field, error);
}

static int read_route(const char *value, void *field, struct error *error)
{
    return language_find_route(value, field, error);
}

struct key {
    const char *name; /* NULL ends the table */
    int (*read)(const char *value, void *field, struct error *error);
    size_t offset;
};

#define DAEMON(field) offsetof(struct daemon_config, field)
#define DRIVER(field) offsetof(struct driver_config, field)
#define HTTP(field) offsetof(struct http_config, field)

static const struct key daemon_keys[] = {
    { "approve_added", read_bool, DAEMON(approve_added) },
    { "driver", read_names, DAEMON(drivers) },
    { "fuzz_cpu", read_percent, DAEMON(fuzz_cpu) },
    { "interval", read_period, DAEMON(interval_s) },
    { "jobs", read_jobs, DAEMON(jobs) },
    { "keep_passes", read_period, DAEMON(keep_passes_s) },
    { "kernels", read_item, DAEMON(kernels) },
    { "reduce_hardware_hangs", read_bool, DAEMON(reduce_hardware_hangs) },
    { "reduce_time", read_duration, DAEMON(reduce_time_s) },
    { "via", read_route, DAEMON(via) },
    { 0 },
};

static const struct key driver_keys[] = {
    { "device", read_text, DRIVER(device) },      { "disabled", read_bool, DRIVER(disabled) },
    { "env", read_setting, DRIVER(env) },         { "icd", read_text, DRIVER(icd) },
    { "switch", read_setting, DRIVER(switches) }, { 0 },
};

static const struct key release_keys[] = {
    { "device", read_text, DRIVER(device) },
    { "disabled", read_bool, DRIVER(disabled) },
    { "env", read_setting, DRIVER(env) },
    { "icd", read_text, DRIVER(icd) },
    { 0 },
};

static const struct key http_keys[] = {
    { "credential", read_text, HTTP(credential) },
    { "host", read_names, HTTP(hosts) },
    { "listen", read_address, HTTP(listen) },
    { "secret_file", read_text, HTTP(secret_file) },
    { 0 },
};

static int set_key(const struct key *keys, void *section, const char *name, const char *value,
                   struct error *error)
{
    AUTO_STRINGS known = { 0 };
    for (const struct key *key = keys; key->name; key++) {
        if (str_eq(key->name, name)) {
            const int r = key->read(value, (char *)section + key->offset, error);
            return r < 0 ? FAIL(error, -r, "%s: %s", name, error->message) : 0;
        }
        strings_add(&known, key->name);
    }
    AUTO_FREE char *hint = suggest(name, &known);
    AUTO_FREE char *all = strings_join(&known, ", ");
    return FAIL(error, EINVAL, "unknown key '%s'%s%s", name, *hint ? hint : "; this section has ",
                *hint ? "" : all);
}

/* The section that is being read. Of those with a name, it is the last so far. */
enum section {
    SECTION_NONE,
    SECTION_DAEMON,
    SECTION_DRIVER,
    SECTION_HTTP,
    SECTION_RELEASE,
    SECTION_TRACKER
};

struct loader {
    struct config *config;
    enum section section;
    uint32_t heading_line;
    uint32_t line;           /* the one to blame */
    struct strings headings; /* so far */
    struct strings keys;     /* so far in this section */
};

static void loader_free(struct loader *loader)
{
    strings_free(&loader->headings);
    strings_free(&loader->keys);
}

/* A relative path starts at the file's folder, so that the daemon and bugctl agree on it. */
static char *resolve_value(const struct config *config, const char *key, const char *value)
{
    const bool is_path = str_has_word("kernels secret_file ca_file", key) ||
                         (str_eq(key, "icd") && strchr(value, '/'));
    if (!is_path || value[0] == '/')
        return xstrdup(value);
    char *in_home = str_starts(value, "~/") ? places_in_home(value + 2) : NULL;
    if (in_home)
        return in_home;
    AUTO_FREE char *dir = path_dir(config->path);
    AUTO_FREE char *absolute = realpath(dir, NULL);
    return path_join(absolute ? absolute : dir, value);
}

static int read_key(struct loader *loader, const struct ini_entry *entry, struct error *error)
{
    struct config *config = loader->config;
    const char *key = entry->key;
    if (loader->section == SECTION_NONE)
        return FAIL(error, EINVAL, "'%s' is in no section; put a heading such as [daemon] above it",
                    key);
    if (!*entry->value)
        return FAIL(error, EINVAL, "'%s' has no value", key);
    if (strings_has(&loader->keys, key) &&
        !str_has_word("driver env host kernels label switch", key))
        return FAIL(error, EINVAL, "'%s' is set twice in this section", key);
    strings_add(&loader->keys, key);

    AUTO_FREE char *value = resolve_value(config, key, entry->value);
    if (loader->section == SECTION_DAEMON)
        return set_key(daemon_keys, &config->daemon, key, value, error);
    if (loader->section == SECTION_HTTP)
        return set_key(http_keys, &config->http, key, value, error);
    if (loader->section == SECTION_DRIVER)
        return set_key(driver_keys, &config->drivers[config->n_drivers - 1], key, value, error);
    if (loader->section == SECTION_RELEASE)
        return set_key(release_keys, &config->releases.items[config->releases.count - 1].section,
                       key, value, error);
    return tracker_config_set(&config->trackers[config->n_trackers - 1], key, value, error);
}

static int end_section(struct loader *loader, struct error *error)
{
    const struct config *config = loader->config;
    strings_free(&loader->keys);
    int r = 0;
    if (loader->section == SECTION_TRACKER)
        r = tracker_config_check(&config->trackers[config->n_trackers - 1], error);
    if (loader->section == SECTION_RELEASE &&
        !config->releases.items[config->releases.count - 1].section.icd)
        r = FAIL(error, EINVAL, "a release needs an `icd`");
    if (r < 0)
        loader->line = loader->heading_line;
    return r;
}

/* heading = "daemon" | "http" | "driver" name | "release" name name | "tracker" name */
static int add_section(struct loader *loader, const struct strings *words, struct error *error)
{
    struct config *config = loader->config;
    const char *kind = words->count > 0 ? words->items[0] : "";
    if (str_has_word("daemon http", kind) && words->count == 1) {
        loader->section = str_eq(kind, "http") ? SECTION_HTTP : SECTION_DAEMON;
        return 0;
    }
    const bool is_release = str_eq(kind, "release");
    if (!str_has_word("driver release tracker", kind) || words->count != (is_release ? 3 : 2))
        return FAIL(
            error, EINVAL,
            "expected [daemon], [driver NAME], [http], [release DRIVER NAME] or [tracker NAME]");
    for (char *const *word = words->items + 1; *word; word++)
        if (strchr(".-", **word) || (*word)[strspn(*word, NAME_CHARACTERS ".-")])
            return FAIL(error, EINVAL, "bad name '%s': use letters, digits, '_', '.' and '-'",
                        *word);
    const char *name = words->items[1];

    if (is_release) {
        loader->section = SECTION_RELEASE;
        *PUSH(config->releases.items, config->releases.count) =
            (struct release_config){ xstrdup(name), { .name = xstrdup(words->items[2]) } };
        return 0;
    }
    loader->section = str_eq(kind, "driver") ? SECTION_DRIVER : SECTION_TRACKER;
    if (loader->section == SECTION_DRIVER)
        PUSH(config->drivers, config->n_drivers)->name = xstrdup(name);
    else
        PUSH(config->trackers, config->n_trackers)->name = xstrdup(name);
    return 0;
}

static int read_heading(struct loader *loader, const struct ini_entry *entry, struct error *error)
{
    const int r = end_section(loader, error);
    if (r < 0)
        return r;
    AUTO_STRINGS words = { 0 };
    strings_split(&words, entry->value, " \t");
    AUTO_FREE char *heading = strings_join(&words, " ");
    if (strings_has(&loader->headings, heading))
        return FAIL(error, EINVAL, "[%s] appears twice", heading);
    strings_add(&loader->headings, heading);
    loader->heading_line = entry->line;
    return add_section(loader, &words, error);
}

static int read_file(struct config *config, struct error *error)
{
    AUTO_INI_FILE file = { 0 };
    int r = ini_file_read(config->path, &file, error);
    if (r < 0)
        return r;

    AUTO(loader_free) struct loader loader = { .config = config };
    struct error cause;
    for (size_t i = 0; r >= 0 && i < file.n_entries; i++) {
        const struct ini_entry *entry = &file.entries[i];
        loader.line = entry->line;
        r = entry->key ? read_key(&loader, entry, &cause) : read_heading(&loader, entry, &cause);
    }
    if (r >= 0)
        r = end_section(&loader, &cause);
    return r < 0 ? FAIL(error, -r, "%s:%u: %s", config->path, loader.line, cause.message) : 0;
}

int config_load(const char *path, struct config **ret, struct error *error)
{
    AUTO_CONFIG *config = xcalloc(1, sizeof *config);
    config->daemon = daemon_defaults;
    config->path = path ? xstrdup(path) : places_config();
    const int r = config->path ? read_file(config, error) : 0;
    if (r < 0)
        return r;
    confine_hide(config->path);
    confine_hide(config->http.secret_file);
    for (size_t i = 0; i < config->n_trackers; i++) {
        config->trackers[i].skips_approval |= config->daemon.approve_added;
        confine_hide(config->trackers[i].secret_file);
    }
    *ret = MOVE(config);
    return 0;
}

static void free_driver_config(struct driver_config *driver)
{
    free(driver->name);
    free(driver->icd);
    free(driver->device);
    strings_free(&driver->env);
    strings_free(&driver->switches);
}

void config_free(struct config *config)
{
    if (!config)
        return;
    for (size_t i = 0; i < config->n_drivers; i++)
        free_driver_config(&config->drivers[i]);
    for (size_t i = 0; i < config->releases.count; i++) {
        free(config->releases.items[i].driver);
        free_driver_config(&config->releases.items[i].section);
    }
    for (size_t i = 0; i < config->n_trackers; i++)
        tracker_config_clear(&config->trackers[i]);
    http_config_clear(&config->http);
    strings_free(&config->daemon.kernels);
    strings_free(&config->daemon.drivers);
    free(config->drivers);
    free(config->releases.items);
    free(config->trackers);
    free(config->path);
    free(config);
}

int config_find_kernels(const struct config *config, struct strings *out, struct error *error)
{
    const struct strings *dirs = &config->daemon.kernels;
    int r = 0;
    for (size_t i = 0; r >= 0 && i < dirs->count; i++)
        r = access(dirs->items[i], R_OK) == 0
                ? case_find(dirs->items[i], out, error)
                : FAIL(error, errno, "cannot read the kernels in %s: %s", dirs->items[i],
                       strerror(errno));
    if (dirs->count)
        return r;
    AUTO_FREE char *shipped = NULL;
    r = paths_data("kernels", &shipped, error);
    return r < 0 ? r : case_find(shipped, out, error);
}
