#include "capture/link.h"

#include "lang/options.h"
#include "lang/spirv/tools.h"

/* A part's macros become directives around its text, so that the next part does not see them. */
static void join_part(const struct kernel_case *part, struct buf *source, struct strings *shared)
{
    AUTO_STRINGS options = { 0 };
    AUTO_BUF after = { 0 };
    options_split(part->options, &options);
    for (size_t i = 0; i < options.count; i++) {
        const char *option = options.items[i];
        if (!str_starts(option, "-D")) {
            if (!strings_has(shared, option))
                strings_add(shared, option);
            continue;
        }
        AUTO_FREE char *macro = option_value(option);
        const int length = (int)strcspn(macro, "=");
        buf_addf(source, "#define %.*s %s\n", length, macro,
                 macro[length] ? macro + length + 1 : "1");
        buf_addf(&after, "#undef %.*s\n", (int)strcspn(macro, "=("), macro);
    }
    buf_addf(source, "%s\n%s", part->source, buf_text(&after));
}

int link_sources(const struct kernel_case *const *parts, size_t count, struct kernel_case *c,
                 struct error *error)
{
    (void)error;
    AUTO_STRINGS options = { 0 };
    struct buf source = { 0 };
    for (size_t i = 0; i < count; i++)
        join_part(parts[i], &source, &options);
    AUTO_FREE char *joined = strings_join(&options, " ");
    case_add_options(c, joined);
    case_set_source(c, buf_take(&source));
    return 0;
}

int link_modules(const struct kernel_case *const *parts, size_t count, struct kernel_case *c,
                 struct error *error)
{
    AUTO_FREE struct buf *binaries = xcalloc(count, sizeof *binaries);
    AUTO_BUF text = { 0 };
    int r = 0;
    for (size_t i = 0; r == 0 && i < count; i++) {
        case_add_options(c, str_eq(c->options, parts[i]->options) ? NULL : parts[i]->options);
        for (size_t k = 0; k < parts[i]->constants.count; k++)
            spec_constants_put(&c->constants, parts[i]->constants.items[k]);
        r = count > 1 ? spirv_assemble(parts[i]->source, &binaries[i], NULL, error) : 0;
    }
    if (r == 0 && count > 1)
        r = spirv_link(binaries, count, &text, error);
    for (size_t i = 0; i < count; i++)
        buf_free(&binaries[i]);
    case_set_source(c, count > 1 ? buf_take(&text) : xstrdup(parts[0]->source));
    return r == 0 ? 0 : FAIL(error, EINVAL, "its modules cannot be linked: %s", error->message);
}
