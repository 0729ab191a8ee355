#include "fuzz/sources/source.h"

#define SOURCE_ROW(name) &source_##name,
const struct source *const sources[SOURCE_COUNT] = { SOURCES(SOURCE_ROW) };

void source_case_clear(struct source_case *drawn)
{
    case_free(drawn->c);
    case_free(drawn->parent);
    case_free(drawn->donor);
    free(drawn->changes);
    *drawn = (struct source_case){ 0 };
}

size_t source_named(const char *name)
{
    size_t i = 0;
    while (i < SOURCE_COUNT && !str_eq(sources[i]->name, name))
        i++;
    return i;
}

static int refuse(const char *name, struct error *error)
{
    AUTO_BUF known = { 0 };
    for (size_t i = 0; i < SOURCE_COUNT; i++)
        buf_join(&known, ", ", sources[i]->name);
    return FAIL(error, EINVAL, "--source: no source is called '%s'; there are %s", name,
                known.data);
}

int sources_parse(const char *names, uint32_t *bits, struct error *error)
{
    AUTO_STRINGS list = { 0 };
    strings_split(&list, names, ", ");
    for (size_t i = 0; i < list.count; i++) {
        if (source_named(list.items[i]) == SOURCE_COUNT)
            return refuse(list.items[i], error);
        *bits |= UINT32_C(1) << source_named(list.items[i]);
    }
    return list.count > 0 ? 0 : refuse(names, error);
}
