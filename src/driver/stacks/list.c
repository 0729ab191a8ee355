#include "driver/stacks/list.h"

#include "base/file.h"

const struct stack *const stacks[] = {
    &stack_nvidia, &stack_amd, &stack_pocl, &stack_mesa, &stack_oclgrind, &stack_intel, NULL,
};

static const struct stack *stack_named(const char *name)
{
    static const struct stack unknown;
    for (const struct stack *const *s = stacks; *s; s++)
        if (str_eq((*s)->name, name))
            return *s;
    return &unknown;
}

const struct compiler *compiler_of(const char *stack)
{
    return &stack_named(stack)->compiler;
}

const char *threadless_setting(const char *stack)
{
    const struct stack *s = stack_named(stack);
    return s->keeps_threads ? NULL : s->threadless ? s->threadless : "";
}

bool threadless_replaces(const char *stack, const char *module)
{
    const char *devices = stack_named(stack)->devices;
    return devices && module && str_starts(module, devices);
}

const struct family *family_at(size_t index)
{
    for (const struct stack *const *s = stacks; *s; s++)
        for (size_t i = 0; i < ARRAY_SIZE((*s)->families) && (*s)->families[i].name; i++)
            if (index-- == 0)
                return &(*s)->families[i];
    return NULL;
}

const struct stack *stack_of_family(const struct family *f)
{
    for (const struct stack *const *s = stacks; *s; s++)
        for (size_t i = 0; i < ARRAY_SIZE((*s)->families); i++)
            if (f == &(*s)->families[i])
                return *s;
    return NULL;
}

static bool starts_with_any(const char *text, const char *starts)
{
    AUTO_STRINGS list = { 0 };
    strings_split(&list, starts, " ");
    for (size_t i = 0; i < list.count; i++)
        if (str_starts(text, list.items[i]))
            return true;
    return false;
}

const struct family *family_of_platform(const char *platform)
{
    size_t i = 0;
    while (family_at(i) && !str_starts(platform, family_at(i)->platform))
        i++;
    return family_at(i);
}

const struct family *family_of_library(const char *library)
{
    size_t i = 0;
    while (family_at(i) && !starts_with_any(path_base(library), family_at(i)->libraries))
        i++;
    return family_at(i);
}

char *family_showing(const struct family *f)
{
    if (!f->shows)
        return NULL;
    AUTO_FREE char *name = xmemdup(f->shows, strcspn(f->shows, "="));
    const char *value = getenv(name);
    return value && *value ? xasprintf("%s=%s", name, value) : xstrdup(f->shows);
}

bool stacks_define_macro(const char *name)
{
    for (const struct stack *const *s = stacks; *s; s++)
        if (starts_with_any(name, (*s)->macros))
            return true;
    return false;
}

bool stacks_name_a_kernel(const char *symbol)
{
    for (const struct stack *const *s = stacks; *s; s++)
        if (starts_with_any(symbol, (*s)->kernel_symbol))
            return true;
    return false;
}

bool stacks_compile_with(const char *library)
{
    for (const struct stack *const *s = stacks; *s; s++)
        if (starts_with_any(library, (*s)->compilers))
            return true;
    return false;
}

bool stacks_have_heading(const char *text)
{
    for (const struct stack *const *s = stacks; *s; s++)
        if ((*s)->heading && strstr(text, (*s)->heading))
            return true;
    return false;
}

const char *stacks_complaint_in(const char *text)
{
    for (const struct stack *const *s = stacks; *s; s++)
        if ((*s)->complaint && strstr(text, (*s)->complaint))
            return (*s)->complaint;
    return NULL;
}

bool stacks_ignore_variable(const char *setting)
{
    for (const struct stack *const *s = stacks; *s; s++)
        if (starts_with_any(setting, (*s)->ignored))
            return true;
    return false;
}

char *stacks_install_command(void)
{
    AUTO_STRINGS words = { 0 };
    strings_add(&words, "apt-get install");
    STACKS_LIST(&words, package);
    return strings_join(&words, " ");
}
