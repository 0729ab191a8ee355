#include "case/language.h"

const struct language *const languages[] = { &language_spirv, &language_opencl_c, NULL };

const struct language *language_named(const char *name)
{
    const struct language *const *l = languages;
    while (*l &&
           (!name || (strcasecmp((*l)->name, name) != 0 && strcasecmp((*l)->title, name) != 0)))
        l++;
    return *l;
}

const struct language *language_of_source(const char *source)
{
    const struct language *const *l = languages;
    while (l[1] && !(*l)->recognises(source))
        l++;
    return *l;
}

int language_find_route(const char *name, const struct language **ret, struct error *error)
{
    *ret = language_named(name);
    if (*ret && (*ret)->from_source)
        return 0;
    AUTO_BUF names = { 0 };
    for (const struct language *const *l = languages; *l; l++)
        if ((*l)->from_source)
            buf_join(&names, ", ", (*l)->name);
    return FAIL(error, EINVAL, "a case cannot be sent as '%.40s'; there is: %s", name,
                buf_text(&names));
}
