/* What a driver can take, whatever the language. */
#include "driver/driver.h"

#include <ctype.h>
#include <regex.h>

#include "driver/stacks/list.h"
#include "lang/options.h"

/* Of compiled code: one work-item of a GPU, or a processor that is not optimised for. */
#define LEAST_STEPS_PER_MS 20000
#define ROUNDED_DIVISION "-cl-fp32-correctly-rounded-divide-sqrt"

void driver_free(struct driver *d)
{
    if (!d)
        return;
    char *const texts[] = { d->name,
                            d->platform,
                            d->device,
                            d->version,
                            d->platform_version,
                            d->device_version,
                            d->llvm_version,
                            d->stack,
                            d->library,
                            d->platform_extensions,
                            d->capabilities.extensions,
                            d->capabilities.features };
    for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
        free(texts[i]);
    strings_free(&d->libraries);
    strings_free(&d->switches);
    strings_free(&d->env);
    free(d);
}

uint32_t driver_version_in(const char *text)
{
    for (const char *c = text; *c; c++)
        if (isdigit((unsigned char)c[0]) && c[1] == '.' && isdigit((unsigned char)c[2]))
            return (uint32_t)(c[0] - '0') * 10 + (uint32_t)(c[2] - '0');
    return 0;
}

char *driver_options(const struct driver *d, const struct kernel_case *c)
{
    return c->language->options(d, c);
}

bool driver_has_detour(const struct driver *d, const struct kernel_case *c)
{
    return !c->obstacle && c->language->has_detour && c->language->has_detour(d);
}

/* A pattern that is not valid shuts nothing out. */
static char *name_refusal(const char *what, const char *name, const char *pattern)
{
    regex_t regex;
    if (!pattern || regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return NULL;
    const bool matches = regexec(&regex, name, 0, NULL, 0) == 0;
    regfree(&regex);
    return matches ? NULL : xasprintf("the case is for a %s that matches %s", what, pattern);
}

static char *list_refusal(const char *what, const char *has, const char *prefix, const char *needs)
{
    AUTO_STRINGS names = { 0 };
    strings_split(&names, needs, " \t");
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE char *name =
            xasprintf("%s%s", str_starts(names.items[i], prefix) ? "" : prefix, names.items[i]);
        if (!str_has_word(has, name))
            return xasprintf("the %s lacks %s", what, name);
    }
    return NULL;
}

char *driver_refuse_uneven_groups(const struct driver *d, const struct kernel_case *c)
{
    for (const struct launch *l = c->launches; l && l < c->launches + c->n_launches; l++)
        for (uint32_t i = 0; l->has_local && i < l->dimensions; i++)
            if (!d->capabilities.non_uniform_groups && l->local[i] > 0 &&
                l->global[i] % l->local[i] != 0)
                return xstrdup("the device lacks non-uniform work-groups");
    return NULL;
}

/* What the specification requires this device to refuse, though another may take it. */
static const char *required_refusal(const struct driver *d, const struct kernel_case *c)
{
    const struct capabilities *has = &d->capabilities;
    if (!has->compiler)
        return "the device has no compiler";
    if (!(has->single_config & FLOAT_ROUNDED_DIVIDE_SQRT) && !c->expect_build_fail &&
        options_name(c->options, ROUNDED_DIVISION))
        return "the device lacks " ROUNDED_DIVISION;
    return NULL;
}

char *driver_refusal(const struct driver *d, const struct kernel_case *c)
{
    char *why = c->obstacle ? xstrdup(c->obstacle) : c->language->refusal(d, c);
    if (!why)
        why = name_refusal("platform", d->platform, c->platform_regex);
    if (!why)
        why = name_refusal("device", d->device, c->device_regex);
    if (!why)
        why = list_refusal("platform", d->platform_extensions, "", c->platform_extensions);
    if (!why)
        why = list_refusal("device", d->capabilities.extensions, "", c->device_extensions);
    if (!why)
        why = list_refusal("device", d->capabilities.features, "__opencl_c_", c->device_features);
    if (!why && c->needs_images && !d->capabilities.images)
        why = xstrdup("the device has no images");
    if (!why)
        why = xstrdup(required_refusal(d, c));
    return why;
}

/* clang follows a line that it quotes with one that points into it. */
static bool points_into_source(const char *line)
{
    return line && strchr(line, '^') && line[strspn(line, " \t|~^")] == '\0';
}

static bool has_diagnostic(const struct strings *lines, const char *start)
{
    AUTO_FREE char *pattern = xasprintf("^(%s)", start);
    regex_t regex;
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    bool found = false;
    for (size_t i = 0; !found && i < lines->count; i++)
        found = regexec(&regex, lines->items[i], 0, NULL, 0) == 0 &&
                !points_into_source(lines->items[i + 1]);
    regfree(&regex);
    return found;
}

bool driver_log_names_a_limit(const struct driver *d, const char *build_log)
{
    AUTO_STRINGS lines = { 0 };
    strings_split(&lines, build_log, "\r\n");
    /* Any clang says so, and a driver's own macros may add the last level. */
    if (build_log && strstr(build_log, "bracket nesting level exceeded maximum"))
        return true;
    /* A stranger may be built on any of the known compilers. */
    const struct stack *own = stack_of_family(family_of_platform(d->platform));
    for (const struct stack *const *s = stacks; *s; s++)
        if ((!own || *s == own) && (*s)->limit && has_diagnostic(&lines, (*s)->limit))
            return true;
    return false;
}

static uint32_t interpreter_speed(const struct driver *d)
{
    const struct stack *own = stack_of_family(family_of_platform(d->platform));
    return own ? own->least_speed : 0;
}

bool driver_interprets(const struct driver *d)
{
    return interpreter_speed(d) > 0;
}

uint64_t driver_slowest_ms(const struct driver *d, uint64_t steps)
{
    const uint32_t speed = interpreter_speed(d);
    return steps / (speed > 0 ? speed : LEAST_STEPS_PER_MS);
}

json_t *driver_json(const struct driver *d)
{
    const char *const texts[][2] = {
        { "name", d->name },
        { "platform", d->platform },
        { "device", d->device },
        { "version", d->version },
        { "platform_version", d->platform_version },
        { "device_version", d->device_version },
        { "llvm", d->llvm_version },
        { "stack", d->stack },
        { "library", d->library },
        { "build", d->build.hex },
    };
    json_t *object = json_object();
    for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
        json_object_set_new(object, texts[i][0], json_text(texts[i][1]));
    const uint32_t spirv = d->capabilities.spirv;
    json_object_set_new(object, "spirv", spirv ? json_sprintf("1.%u", spirv % 10) : json_null());
    json_object_set_new(object, "hardware", json_boolean(d->hardware));
    json_object_set_new(object, "env", json_texts(&d->env));
    return object;
}

bool drivers_share_stack(const struct driver *a, const struct driver *b)
{
    return a && b && str_eq(a->stack, b->stack);
}
