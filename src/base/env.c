/*
 * Drivers read variables of every shape, so no list of them could be complete. Variables therefore
 * pass unless they look like a secret or belong to the service manager.
 */
#include "base/env.h"

#include <unistd.h>

#include "base/buf.h"

static const char *const secret_words[] = {
    "TOKEN",  "SECRET", "PASSW",   "PASSPHRASE",    "CREDENTIAL", "_KEY",    "APIKEY",  "AUTH",
    "COOKIE", "JWT",    "WEBHOOK", "NOTIFY_SOCKET", "WATCHDOG_",  "LISTEN_", "SESSION",
};

static bool may_be_secret(const char *setting)
{
    AUTO_FREE char *name = xmemdup(setting, strcspn(setting, "="));
    for (size_t i = 0; i < ARRAY_SIZE(secret_words); i++)
        if (strcasestr(name, secret_words[i]))
            return true;
    /* An address can hold a password, or be one. */
    return strstr(setting, "://") || str_ends(name, "_PASS") || str_ends(name, "_PAT");
}

char *env_with_absolute_paths(const char *setting)
{
    const size_t name = strcspn(setting, "=") + 1;
    AUTO_STRINGS dirs = { 0 };
    strings_split(&dirs, setting + name, ":");
    AUTO_BUF value = { 0 };
    for (size_t i = 0; i < dirs.count; i++) {
        AUTO_FREE char *real = dirs.items[i][0] == '/' ? NULL : realpath(dirs.items[i], NULL);
        buf_join(&value, ":", real ? real : dirs.items[i]);
    }
    return xasprintf("%.*s%s", (int)name, setting, buf_text(&value));
}

static char *for_helper(const char *setting)
{
    return str_starts(setting, "LD_LIBRARY_PATH=") ? env_with_absolute_paths(setting)
                                                   : xstrdup(setting);
}

static bool changed_from(const struct strings *changes, size_t first, const char *setting)
{
    const size_t length = strcspn(setting, "=");
    for (size_t i = first; changes && i < changes->count; i++)
        if (strcspn(changes->items[i], "=") == length &&
            strncmp(changes->items[i], setting, length) == 0)
            return true;
    return false;
}

void env_for_helper(const struct strings *changes, struct strings *out)
{
    /* Logs are compared between machines, so they must be in one language. */
    strings_add(out, "LC_ALL=C");
    for (char **setting = environ; *setting; setting++)
        if (!may_be_secret(*setting) && !str_starts(*setting, "LC_ALL=") &&
            !changed_from(changes, 0, *setting))
            strings_take(out, for_helper(*setting));
    for (size_t i = 0; changes && i < changes->count; i++)
        if (strchr(changes->items[i], '=') && !changed_from(changes, i + 1, changes->items[i]))
            strings_take(out, for_helper(changes->items[i]));
}
