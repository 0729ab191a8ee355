/* Drops build options. */
#include "lang/options.h"
#include "reduce/passes/list.h"

static void set_options(struct kernel_case *c, const struct edit *e)
{
    free(c->options);
    c->options = xstrdup(e->name);
}

/* `dropped` is an index, or the count for all of them. */
static void offer(struct edits *out, const struct strings *options, size_t dropped)
{
    const bool all = dropped == options->count;
    struct buf kept = { 0 };
    uint64_t variant = 0;
    for (size_t i = 0; !all && i < options->count; i++)
        if (i != dropped)
            buf_join(&kept, " ", options->items[i]);
    for (const char *s = all ? "" : options->items[dropped]; *s; s++)
        variant = variant * 131 + (uint8_t)*s;
    struct edit *e = edit_new(out, NO_TOKEN, variant);
    e->change = set_options;
    e->name = buf_take(&kept);
    e->touches = TOUCHES_OPTIONS;
    e->bonus = 5.0 * (double)(all ? options->count : 1);
}

static void propose(const struct analysis *s, struct edits *out)
{
    AUTO_STRINGS options = { 0 };
    options_split(s->c->options, &options);
    for (size_t i = 0; i < options.count + (options.count > 1); i++)
        offer(out, &options, i);
}

const struct pass pass_options = { "options", propose, .hazard = 0.2 };
