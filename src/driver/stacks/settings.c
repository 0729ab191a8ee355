#include "driver/stacks/settings.h"

#include <pthread.h>

#include "base/file.h"
#include "driver/stacks/list.h"

#define CPUINFO_MAX (4u << 20)

static char processor_flags[8192];

static void read_processor_flags(void)
{
    AUTO_BUF info = { 0 };
    if (file_read("/proc/cpuinfo", CPUINFO_MAX, &info, NULL) < 0)
        return;
    const char *line = strstr(buf_text(&info), "\nflags");
    if (line)
        memcpy(processor_flags, line + 1, MIN(strcspn(line + 1, "\n"), sizeof processor_flags - 1));
}

/* Code for another would end in SIGILL. */
static bool processor_has(const char *flag)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_processor_flags);
    return !flag || str_has_word(processor_flags, flag);
}

#define FOR_TARGETS(set, compiler)                                \
    for (const struct instruction_set *set = (compiler)->targets; \
         set < (compiler)->targets + ARRAY_SIZE((compiler)->targets) && set->name; set++)
#define FOR_SETTINGS(row, compiler)                        \
    for (const struct setting *row = (compiler)->settings; \
         row < (compiler)->settings + ARRAY_SIZE((compiler)->settings) && row->text; row++)

void settings_list_targets(const struct driver *d, struct strings *out)
{
    const struct compiler *compiler = compiler_of(d->stack);
    FOR_TARGETS (set, compiler)
        if (!d->hardware && processor_has(set->flag))
            strings_take(out, xasprintf("%s=%s", compiler->target_variable, set->name));
}

static void list_taken(const struct driver *d, struct strings *out)
{
    const unsigned long major = strtoul(d->version, NULL, 10);
    const struct compiler *compiler = compiler_of(d->stack);
    settings_list_targets(d, out);
    FOR_SETTINGS (row, compiler)
        if (!d->hardware && processor_has(row->flag) && major >= row->from_major &&
            (!row->until_major || major <= row->until_major))
            strings_add(out, row->text);
}

void settings_list_open(const struct driver *d, struct strings *out)
{
    AUTO_STRINGS taken = { 0 };
    list_taken(d, &taken);
    for (size_t i = 0; i < taken.count; i++) {
        AUTO_FREE char *name = xmemdup(taken.items[i], strcspn(taken.items[i], "="));
        if (!getenv(name) && !settings_find_rival(&d->env, taken.items[i]))
            strings_add(out, taken.items[i]);
    }
}

/* NULL if no row has it, for any version or processor. */
static const char *stage_in(const struct compiler *compiler, const char *setting)
{
    FOR_TARGETS (set, compiler) {
        AUTO_FREE char *text = xasprintf("%s=%s", compiler->target_variable, set->name);
        if (str_eq(text, setting))
            return STAGE_BACK_END;
    }
    FOR_SETTINGS (row, compiler)
        if (str_eq(row->text, setting))
            return row->stage;
    return NULL;
}

const char *setting_stage(const struct driver *d, const char *setting)
{
    return stage_in(compiler_of(d->stack), setting);
}

static bool is_for_another_stack(const struct driver *d, const char *setting)
{
    for (const struct stack *const *s = stacks; *s; s++)
        if (!str_eq((*s)->name, d->stack) && stage_in(&(*s)->compiler, setting))
            return true;
    return false;
}

/* Returns the first that the driver must take and cannot. The caller frees it. */
static char *sort_out(const struct driver *d, const struct kernel_case *c, struct strings *out)
{
    AUTO_STRINGS named = { 0 };
    AUTO_STRINGS taken = { 0 };
    strings_split(&named, c->settings, " \t");
    if (named.count > 0)
        list_taken(d, &taken);
    for (size_t i = 0; i < named.count; i++) {
        if (strings_has(&taken, named.items[i]))
            strings_add(out, named.items[i]);
        else if (!is_for_another_stack(d, named.items[i]))
            return xstrdup(named.items[i]);
    }
    return NULL;
}

void settings_of_case(const struct driver *d, const struct kernel_case *c, struct strings *out)
{
    free(sort_out(d, c, out));
}

char *settings_refusal(const struct driver *d, const struct kernel_case *c)
{
    AUTO_STRINGS own = { 0 };
    AUTO_FREE char *refused = sort_out(d, c, &own);
    if (!refused)
        return NULL;
    return xasprintf(setting_stage(d, refused)
                         ? "the case needs %s, which this version, device or processor lacks"
                         : "the case needs %s, which is no setting that a case may name",
                     refused);
}

const char *settings_find_rival(const struct strings *settings, const char *setting)
{
    for (size_t i = settings->count; i-- > 0;)
        if (strncmp(settings->items[i], setting, strcspn(setting, "=") + 1) == 0)
            return settings->items[i];
    return NULL;
}

char *settings_without(const char *settings, const char *dropped)
{
    AUTO_STRINGS all = { 0 };
    struct buf kept = { 0 };
    strings_split(&all, settings, " \t");
    for (size_t i = 0; i < all.count; i++)
        if (!str_eq(all.items[i], dropped))
            buf_join(&kept, " ", all.items[i]);
    return kept.data;
}
