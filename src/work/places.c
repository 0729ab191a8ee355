/* Where the configuration and the state are when the command line does not say. */
#include "work/places.h"

#include <pwd.h>
#include <unistd.h>

#include "base/confine.h"
#include "base/file.h"

#define CONFIG_NAME "clbugd/clbugd.conf"

char *places_in_home(const char *name)
{
    const char *home = getenv("HOME");
    if (!home || home[0] != '/') {
        const struct passwd *user = getpwuid(geteuid());
        home = user ? user->pw_dir : NULL;
    }
    return home ? path_join(home, name) : NULL;
}

/* By the XDG rules, under which a relative path counts as unset. NULL if there is no home. */
static char *user_path(const char *variable, const char *under_home, const char *name)
{
    const char *set = getenv(variable);
    AUTO_FREE char *base = set && set[0] == '/' ? xstrdup(set) : places_in_home(under_home);
    return base ? path_join(base, name) : NULL;
}

char *places_config(void)
{
    const char *named = getenv("CLBUGD_CONFIG");
    if (named && *named)
        return xstrdup(named);
    AUTO_FREE char *users = user_path("XDG_CONFIG_HOME", ".config", CONFIG_NAME);
    if (users && access(users, F_OK) == 0)
        return MOVE(users);
    const char *systems = SYSCONFDIR "/" CONFIG_NAME;
    return access(systems, F_OK) == 0 ? xstrdup(systems) : NULL;
}

/* A program that another service started, such as a CI runner, inherits that service's list. */
static char *systemd_state_dir(void)
{
    AUTO_STRINGS dirs = { 0 };
    strings_split(&dirs, getenv("STATE_DIRECTORY"), ":");
    for (size_t i = 0; i < dirs.count; i++)
        if (str_starts(path_base(dirs.items[i]), "clbugd"))
            return xstrdup(dirs.items[i]);
    return NULL;
}

int config_state_dir(const char *given, char **ret, struct error *error)
{
    char *dir = given ? xstrdup(given) : systemd_state_dir();
    if (!dir && dir_exists(SERVICE_STATE_DIR) && access(SERVICE_STATE_DIR, R_OK | X_OK) == 0)
        dir = xstrdup(SERVICE_STATE_DIR);
    if (!dir)
        dir = user_path("XDG_STATE_HOME", ".local/state", "clbugd");
    if (!dir)
        return FAIL(error, ENOENT, "no home folder for the state: set HOME or give --state-dir");
    confine_hide(dir);
    *ret = dir;
    return 0;
}
