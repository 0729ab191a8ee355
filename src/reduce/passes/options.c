/* Drops build options, settings of the driver, and the demand for a newer language. */
#include "lang/options.h"
#include "driver/stacks/settings.h"
#include "reduce/passes/list.h"

static void set_options(struct kernel_case *c, const struct edit *e)
{
    free(c->options);
    c->options = xstrdup(e->name);
}

static uint64_t variant_of(const char *text)
{
    uint64_t variant = 0;
    for (; *text; text++)
        variant = variant * 131 + (uint8_t)*text;
    return variant;
}

/* `dropped` is an index, or the count for all of them. */
static void offer(struct edits *out, const struct strings *options, size_t dropped)
{
    const bool all = dropped == options->count;
    struct buf kept = { 0 };
    for (size_t i = 0; !all && i < options->count; i++)
        if (i != dropped)
            buf_join(&kept, " ", options->items[i]);
    struct edit *e = edit_new(out, NO_TOKEN, variant_of(all ? "" : options->items[dropped]));
    e->change = set_options;
    e->name = buf_take(&kept);
    e->touches = TOUCHES_OPTIONS;
    e->bonus = 5.0 * (double)(all ? options->count : 1);
}

static void drop_setting(struct kernel_case *c, const struct edit *e)
{
    AUTO_FREE char *before = c->settings;
    c->settings = settings_without(before, e->name);
}

static void offer_setting(struct edits *out, const char *setting)
{
    struct edit *e = edit_new(out, NO_TOKEN, variant_of(setting));
    e->change = drop_setting;
    e->name = xstrdup(setting);
    e->touches = TOUCHES_OPTIONS;
    e->bonus = 5;
}

static void set_version(struct kernel_case *c, const struct edit *e)
{
    c->clc_version_min = (uint32_t)e->numbers[0];
}

static void propose(const struct analysis *s, struct edits *out)
{
    AUTO_STRINGS options = { 0 };
    options_split(s->c->options, &options);
    for (size_t i = 0; i < options.count + (options.count > 1); i++)
        offer(out, &options, i);
    AUTO_STRINGS settings = { 0 };
    strings_split(&settings, s->c->settings, " \t");
    for (size_t i = 0; i < settings.count; i++)
        offer_setting(out, settings.items[i]);
    if (s->c->clc_version_min <= 12)
        return;
    struct edit *e = edit_new(out, NO_TOKEN, 1);
    e->change = set_version;
    e->numbers[0] = 12;
    e->touches = TOUCHES_OPTIONS;
    e->bonus = 5;
    e->risk = s->finishing ? 1 : 10;
}

const struct pass pass_options = { "options", propose, .hazard = 0.2 };
