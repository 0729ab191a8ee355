#include "reduce/demands.h"

static char *without(const char *list, const char *word)
{
    AUTO_STRINGS words = { 0 };
    struct buf rest = { 0 };
    strings_split(&words, list, " \t");
    for (size_t i = 0; i < words.count; i++)
        if (!str_ends(words.items[i], word))
            buf_join(&rest, " ", words.items[i]);
    return buf_take(&rest);
}

static bool builds_on(struct helpers *helpers, const struct driver *d, const struct check *v,
                      const struct kernel_case *c)
{
    AUTO_FREE char *why =
        c->language->refusal(d, c) ?: c->language->lacks(helpers->parser, d, c, v);
    return !why;
}

/* Clang takes some of their builtins and attributes whatever the device has. */
static bool may_serve_sub_groups(const char *demand, const struct kernel_case *c)
{
    return strstr(demand, "subgroup") && strstr(c->source, "sub_group");
}

/* An extension and a feature may each stand for the other, so what goes stays off the device. */
static void trim_list(struct helpers *helpers, struct driver *bare, const struct check *v,
                      const struct kernel_case *c, char **list)
{
    AUTO_STRINGS words = { 0 };
    AUTO_BUF kept = { 0 };
    strings_split(&words, *list, " \t");
    for (size_t i = 0; i < words.count; i++) {
        if (str_has_word(buf_text(&kept), words.items[i]))
            continue;
        struct driver less = *bare;
        less.capabilities.extensions = without(bare->capabilities.extensions, words.items[i]);
        less.capabilities.features = without(bare->capabilities.features, words.items[i]);
        const bool is_needed =
            may_serve_sub_groups(words.items[i], c) || !builds_on(helpers, &less, v, c);
        const struct driver spent = is_needed ? less : *bare;
        if (is_needed)
            buf_join(&kept, " ", words.items[i]);
        else
            *bare = less;
        free(spent.capabilities.extensions);
        free(spent.capabilities.features);
    }
    free(*list);
    *list = kept.length > 0 ? buf_take(&kept) : NULL;
}

void demands_trim(struct helpers *helpers, const struct driver *d, const struct check *v,
                  struct kernel_case *c)
{
    if (!v->compiles)
        return;
    bool has_images = false;
    FOR_NODES (n, v->tree)
        has_images |= n->type->kind == TYPE_IMAGE || n->type->kind == TYPE_SAMPLER;
    c->needs_images &= has_images;

    struct driver bare = *d;
    bare.capabilities.extensions = xstrdup(d->capabilities.extensions);
    bare.capabilities.features = xstrdup(d->capabilities.features);
    trim_list(helpers, &bare, v, c, &c->device_extensions);
    trim_list(helpers, &bare, v, c, &c->device_features);
    free(bare.capabilities.extensions);
    free(bare.capabilities.features);
}
