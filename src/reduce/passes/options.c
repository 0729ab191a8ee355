/* Drops build options. */
#include "reduce/passes/list.h"

static void set_options(struct kernel_case *c, const struct edit *e)
{
    free(c->options);
    c->options = xstrdup(e->name);
}

static void offer(struct edits *out, const struct strings *words, size_t first, size_t end)
{
    struct buf kept = { 0 };
    uint64_t variant = end - first;
    for (size_t i = 0; i < words->count; i++)
        if (i < first || i >= end)
            buf_join(&kept, " ", words->items[i]);
    for (const char *s = words->items[first]; *s; s++)
        variant = variant * 131 + (uint8_t)*s;
    struct edit *e = edit_new(out, NO_TOKEN, variant);
    e->change = set_options;
    e->name = buf_take(&kept);
    e->touches = TOUCHES_OPTIONS;
    e->bonus = 5.0 * (double)(end - first);
}

static void propose(const struct scene *s, struct edits *out)
{
    AUTO_STRINGS words = { 0 };
    strings_split(&words, s->c->options, " \t");
    if (words.count > 1)
        offer(out, &words, 0, words.count);
    for (size_t i = 0; i < words.count; i++) {
        const size_t span = str_has_word("-D -I -U", words.items[i]) && i + 1 < words.count ? 2 : 1;
        offer(out, &words, i, i + span);
        i += span - 1;
    }
}

const struct pass pass_options = { "options", propose, .hazard = 0.2 };
