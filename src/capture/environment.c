#include "capture/environment.h"

#include <unistd.h>

#include "base/file.h"
#include "base/paths.h"
#include "capture/wire.h"

/* A program that an earlier run left in a cache has no source for us to see. */
static const char *const caches_off[] = { "CLFFT_CACHE_PATH", "OPENCV_OPENCL_CACHE_ENABLE=0",
                                          "PYOPENCL_NO_CACHE=1", "VIENNACL_CACHE_PATH" };
/* These have no such switch, and keep theirs under these names in the user's cache folder. */
#define STUBBORN_CACHES "darktable hashcat"

/* NAME=VALUE sets a variable, and NAME removes it. */
static void change(struct strings *env, const char *setting)
{
    const size_t length = strcspn(setting, "=");
    AUTO_STRINGS old = *env;
    *env = (struct strings){ 0 };
    for (size_t i = 0; i < old.count; i++)
        if (strncmp(old.items[i], setting, length) != 0 || old.items[i][length] != '=')
            strings_add(env, old.items[i]);
    if (setting[length])
        strings_add(env, setting);
}

static void set(struct strings *env, const char *name, const char *value)
{
    AUTO_FREE char *setting = xasprintf("%s=%s", name, value);
    change(env, setting);
}

static const char *get(const struct strings *env, const char *name)
{
    for (size_t i = 0; i < env->count; i++)
        if (str_starts(env->items[i], name) && env->items[i][strlen(name)] == '=')
            return env->items[i] + strlen(name) + 1;
    return "";
}

/* The loader shows only the driver's library, and the layer hides that library's other devices. */
static void steer(struct strings *env, const struct driver *d)
{
    change(env, "OCL_ICD_DEFAULT_PLATFORM");
    for (size_t i = 0; i < d->env.count; i++)
        change(env, d->env.items[i]);
    set(env, "OCL_ICD_VENDORS", d->library);
    set(env, "OCL_ICD_FILENAMES", d->library);
    set(env, CAPTURE_PLATFORM_VARIABLE, d->platform);
    set(env, CAPTURE_DEVICE_VARIABLE, d->device);
}

static bool is_stubborn(const char *path)
{
    return str_has_word(STUBBORN_CACHES, path_base(path));
}

/* If there is one, the application gets a folder of links to all the other caches. */
static int hide_stubborn_caches(struct strings *env, const char *scratch, struct error *error)
{
    const char *chosen = get(env, "XDG_CACHE_HOME");
    AUTO_FREE char *real = *chosen == '/' ? xstrdup(chosen) : path_join(get(env, "HOME"), ".cache");
    AUTO_STRINGS caches = { 0 };
    struct error unreadable;
    (void)dir_list(real, &caches, &unreadable);
    bool any = false;
    for (size_t i = 0; i < caches.count; i++)
        any |= is_stubborn(caches.items[i]);
    if (!any)
        return 0;

    AUTO_FREE char *folder = path_join(scratch, "cache");
    int r = dir_make(folder, 0700, error);
    for (size_t i = 0; r == 0 && i < caches.count; i++) {
        AUTO_FREE char *link = path_join(folder, path_base(caches.items[i]));
        if (!is_stubborn(link) && symlink(caches.items[i], link) < 0)
            r = FAIL(error, errno, "cannot make the link %s: %s", link, strerror(errno));
    }
    set(env, "XDG_CACHE_HOME", folder);
    return r;
}

int environment_make(const struct capture_options *options, const char *scratch, const char *socket,
                     struct strings *out, struct error *error)
{
    AUTO_FREE char *layer = NULL;
    const int r = paths_helper(CAPTURE_LAYER, &layer, error);
    if (r < 0)
        return r;
    for (char **setting = environ; *setting; setting++)
        strings_add(out, *setting);
    if (options->driver)
        steer(out, options->driver);
    const char *others = get(out, "OPENCL_LAYERS");
    AUTO_FREE char *layers = xasprintf("%s%s%s", layer, *others ? ":" : "", others);
    set(out, "OPENCL_LAYERS", layers);
    set(out, CAPTURE_SOCKET_VARIABLE, socket);
    for (size_t i = 0; i < ARRAY_SIZE(caches_off); i++)
        change(out, caches_off[i]);
    return hide_stubborn_caches(out, scratch, error);
}
