#include "capture/environment.h"

#include <unistd.h>

#include "base/paths.h"
#include "capture/wire.h"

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

int environment_make(const struct capture_options *options, const char *socket, struct strings *out,
                     struct error *error)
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
    change(out, "PYOPENCL_NO_CACHE=1");
    return 0;
}
