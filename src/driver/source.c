#include "driver/source.h"

#include "lang/options.h"

/* piglit's runner asks for no newer language of its own accord. */
#define USUAL_LANGUAGE_MAX 20

/* 0 if the options name none. */
static uint32_t requested_language(const struct kernel_case *c)
{
    AUTO_FREE char *word = options_language(c->options);
    return word && !language_is_cxx(word) ? driver_version_in(word) : 0;
}

/* 0 is any. */
static bool has_language(const struct driver *d, uint32_t version)
{
    return version == 0 || capabilities_have_language(&d->capabilities, version);
}

uint32_t driver_language(const struct driver *d, const struct kernel_case *c)
{
    const uint32_t requested = requested_language(c);
    if (requested)
        return requested;
    uint32_t version = MIN(d->clc_version, USUAL_LANGUAGE_MAX);
    while (!has_language(d, version))
        version--;
    if (c->clc_version_min > version && has_language(d, c->clc_version_min))
        version = c->clc_version_min;
    return c->clc_version_max ? MIN(version, c->clc_version_max) : version;
}

char *source_options(const struct driver *d, const struct kernel_case *c)
{
    const uint32_t version = driver_language(d, c);
    AUTO_FREE char *requested = options_language(c->options);
    if (version <= 10 || requested)
        return xstrdup(c->options);
    return xasprintf("%s%s" OPTION_LANGUAGE "CL%u.%u", c->options, c->options[0] ? " " : "",
                     version / 10, version % 10);
}

static char *language_refusal(const struct driver *d, const struct kernel_case *c)
{
    uint32_t needed = c->clc_version_min;
    if (has_language(d, needed) && !c->expect_build_fail)
        needed = requested_language(c);
    if (has_language(d, needed))
        return NULL;
    /* Every device that has 1.2 has those before it too. */
    AUTO_BUF has = { 0 };
    const uint32_t *all = d->capabilities.languages;
    for (size_t i = 0; i < MAX_LANGUAGES && all[i]; i++)
        if (all[i] >= MIN(d->clc_version, 12))
            buf_addf(&has, "%s%u.%u", has.length ? ", " : "", all[i] / 10, all[i] % 10);
    return xasprintf("the case needs OpenCL C %u.%u, and the device has %s", needed / 10,
                     needed % 10, buf_text(&has));
}

char *source_refusal(const struct driver *d, const struct kernel_case *c)
{
    char *why = language_refusal(d, c);
    return why || driver_language(d, c) < 20 ? why : driver_refuse_uneven_groups(d, c);
}

int source_build(const struct driver *d, const struct kernel_case *c, struct program_code *ret,
                 struct error *error)
{
    (void)d;
    (void)error;
    ret->form = PROGRAM_SOURCE;
    buf_adds(&ret->bytes, c->source);
    return 0;
}
