#include "driver/worker.h"

#include <unistd.h>

#include "base/env.h"
#include "base/usage.h"
#include "driver/stacks/list.h"
#include "driver/text.h"
#include "driver/wire.h"

#define START_MS 30000
#define MAX_HELLO_BYTES (1u << 20)
#define BIG_STACK_BYTES (64 * (UINT64_C(8) << 20))
/* Drivers leak, into memory and into the scratch folder. */
#define JOBS_IN_A_LIFE 2000
#define MAX_GROWTH_BYTES (UINT64_C(256) << 20)

/* The nodes that stacks share, and those of vendors that have no file in stacks/. */
#define OTHER_GPUS "/dev/{dri,dxg,accel,mali*,kgsl*}"
/* A layer is not the driver. */
#define PLAIN_DRIVER "OPENCL_LAYERS OCL_ICD_DEFAULT_PLATFORM"

void route_copy(struct route *to, const struct route *from)
{
    *to = (struct route){ .library = xstrdup(from->library), .device = xstrdup(from->device) };
    for (size_t i = 0; i < from->env.count; i++)
        strings_add(&to->env, from->env.items[i]);
}

void route_clear(struct route *r)
{
    free(r->library);
    free(r->device);
    strings_free(&r->env);
    *r = (struct route){ 0 };
}

/* After the other settings. The driver's section wins over our own environment. */
static void list_own_folders(const struct route *route, const char *variable, struct strings *env,
                             struct strings *readable)
{
    AUTO_FREE char *name = xasprintf("%s=", variable);
    const char *value = getenv(variable);
    for (size_t i = 0; i < route->env.count; i++)
        if (str_starts(route->env.items[i], name))
            value = route->env.items[i] + strlen(name);
    if (!value)
        return;
    AUTO_FREE char *given = xasprintf("%s%s", name, value);
    char *setting = env_with_absolute_paths(given);
    strings_split(readable, setting + strlen(name), ":");
    strings_take(env, setting);
}

/* Later settings win: first defaults, then the user's section, then what must hold. */
static void list_settings(const struct route *route, struct variant variant, struct strings *env)
{
    for (char **setting = environ; *setting; setting++)
        if (stacks_ignore_variable(*setting))
            strings_take(env, xmemdup(*setting, strcspn(*setting, "=")));
    strings_split(env, PLAIN_DRIVER, " ");
    STACKS_LIST(env, settings);
    for (size_t i = 0; family_at(i); i++)
        if (family_at(i)->shows)
            strings_take(env, family_showing(family_at(i)));
    for (size_t i = 0; i < route->env.count; i++)
        strings_add(env, route->env.items[i]);
    strings_split(env, variant.env, "\n");

    STACKS_LIST(env, caches_off);
    STACKS_LIST(env, cache_folders);
    /* ocl-icd loads what the first names. Khronos's loader finds no folder there, and so loads only
     * what the second names. */
    strings_take(env, xasprintf("OCL_ICD_VENDORS=%s", route->library));
    strings_take(env, xasprintf("OCL_ICD_FILENAMES=%s", route->library));
    for (const struct stack *const *s = stacks; variant.big_stack && *s; s++)
        if ((*s)->stack_size)
            strings_take(env, xasprintf("%s=%ju", (*s)->stack_size, (uintmax_t)BIG_STACK_BYTES));
}

/* A path in the driver's section is part of the driver: a layer, say, or a folder of modules. */
static void list_readable(const struct route *route, struct strings *paths)
{
    strings_add(paths, route->library);
    for (size_t i = 0; i < route->env.count; i++) {
        const char *value = strchr(route->env.items[i], '=');
        if (value && value[1] == '/')
            strings_split(paths, value + 1, ":");
    }
}

int worker_start(const struct route *route, struct variant variant, struct worker **ret,
                 struct error *error)
{
    AUTO_STRINGS args = { 0 };
    AUTO_STRINGS env = { 0 };
    AUTO_STRINGS readable = { 0 };
    AUTO_STRINGS reads = { 0 };
    AUTO_STRINGS writes = { 0 };
    strings_add(&args, route->library);
    strings_add(&args, route->device ? route->device : "0");
    list_settings(route, variant, &env);
    list_readable(route, &readable);
    for (const struct stack *const *s = stacks; *s; s++)
        if ((*s)->own_folders)
            list_own_folders(route, (*s)->own_folders, &env, &readable);
    STACKS_LIST(&reads, reads);
    strings_add(&writes, OTHER_GPUS);
    STACKS_LIST(&writes, writes);
    const struct child_spec spec = {
        .helper = WORKER_PROGRAM,
        .args = &args,
        .env = &env,
        .readable = &readable,
        .reads = &reads,
        .writes = &writes,
        .unconfined = variant.unconfined,
        .stack_bytes = variant.big_stack ? BIG_STACK_BYTES : 0,
    };
    AUTO_WORKER *w = xcalloc(1, sizeof *w);
    w->env = xstrdup(variant.env);
    const int r = child_start(&spec, &w->child, error);
    if (r == 0)
        *ret = MOVE(w);
    return r;
}

void worker_free(struct worker *w)
{
    if (!w)
        return;
    child_free(w->child);
    free(w->env);
    free(w);
}

static int refused(struct frame *f, struct error *error)
{
    const uint32_t refusal = frame_get_u32(f);
    AUTO_FREE char *why = text_line(frame_get_text(f));
    const int code = refusal == REFUSAL_NO_LIBRARY  ? ENOENT
                     : refusal == REFUSAL_NO_DEVICE ? ENXIO
                                                    : ENODEV;
    return FAIL(error, code, "%s", why);
}

static int failed_to_load(struct worker *w, int r, struct error *error)
{
    struct child_end end;
    if (r == -ECANCELED)
        return FAIL(error, ECANCELED, "stopped");
    if (r == -ETIMEDOUT)
        return FAIL(error, ETIMEDOUT, "it did not load within %d s", START_MS / 1000);
    if (r != -EPIPE || !child_ended(w->child, &end))
        return FAIL(error, ENODEV,
                    "its worker's answer makes no sense; if clbugd has just been "
                    "upgraded, restart it");
    AUTO_FREE char *how = child_end_text(end);
    AUTO_FREE char *log = child_take_log(w->child);
    AUTO_FREE char *line = text_telling_line(log, NULL);
    return FAIL(error, ENODEV, "%s while loading%s%s", how, line[0] ? ": " : "", line);
}

int worker_greet(struct worker *w, struct hello *hello, struct error *error)
{
    AUTO_FRAME f = { 0 };
    int r = 0;
    /* A crash is followed by the worker's end, which says enough here. */
    for (int left = 8; r == 0 && left > 0 && (!f.type || f.type >= WIRE_STACK); left--)
        r = child_receive(w->child, MAX_HELLO_BYTES, START_MS, &f);
    if (r == 0 && f.type == WIRE_REFUSAL)
        return refused(&f, error);
    if (r == 0)
        r = hello_parse(&f, hello);
    if (r < 0)
        return failed_to_load(w, r, error);
    w->greeted = true;
    return 0;
}

bool worker_still_fit(struct worker *w)
{
    const uint64_t resident = usage_resident_bytes(child_pid(w->child));
    if (w->jobs++ == 0)
        w->settled_bytes = MIN(resident, 2 * MAX_GROWTH_BYTES);
    return w->jobs < JOBS_IN_A_LIFE && resident < w->settled_bytes + MAX_GROWTH_BYTES;
}
