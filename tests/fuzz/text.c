/* The smaller parsers of what people write: encodings, source, options, flags, configuration. */
#include "base/text.h"

#include <iconv.h>

#include "base/duration.h"
#include "base/ini_file.h"
#include "guess/override.h"
#include "lang/clang_options.h"
#include "lang/preprocess.h"
#include "lang/spirv/settle.h"
#include "lang/spirv/words.h"
#include "support.h"

/* Larger buffers would only slow the run. */
#define ELEMENTS_MAX 1000

static void encodings(const char *bytes, size_t size)
{
    AUTO_FREE char *text = NULL;
    if (text_read(fuzz_file(bytes, size), size, &text, NULL) < 0)
        return;
    AUTO_FREE char *valid = str_utf8(text, strlen(text));
    if (!str_eq(valid, text) || strchr(text, '\r'))
        abort();
}

static void layout(const char *source, size_t size)
{
    (void)size;
    AUTO_FREE char *formatted = source_format(source);
    if (source_count_tokens(formatted) != source_count_tokens(source))
        abort();
}

static void assembly(const char *text, size_t size)
{
    (void)size;
    AUTO_FREE char *settled = spirv_settle(text, NULL);
    if (spirv_count_tokens(settled) > spirv_count_tokens(text))
        abort();
}

/* The first line is build options. */
static void macros(const char *bytes, size_t size)
{
    (void)size;
    const char *source = strchrnul(bytes, '\n');
    AUTO_FREE char *line = xmemdup(bytes, (size_t)(source - bytes));
    AUTO_CLANG_OPTIONS options;
    clang_options_make(&(struct dialect){ .options = line }, &options);
    AUTO_BUF code = { 0 };
    AUTO_BUF aside = { 0 };
    has_conditionals(source);
    directives_set_aside(source, NULL, 0, &code, &aside);
    free(directives_put_back(buf_text(&code), buf_text(&aside)));
}

static bool is_modest(const char *text)
{
    for (const char *at = text; (at = strpbrk(at, "[h")); at++)
        if (strtoull(at + 1, NULL, 0) > ELEMENTS_MAX || strtoull(at + 1, NULL, 10) > ELEMENTS_MAX)
            return false;
    /* It must name no file outside the working directory. */
    return !strchr(text, '/');
}

/* The lines are --global, --local, and any number of --arg. */
static void flags(const char *bytes, size_t size)
{
    (void)size;
    AUTO_STRINGS lines = { 0 };
    strings_split(&lines, bytes, "\n");
    if (lines.count < 2 || !is_modest(bytes))
        return;
    const struct strings args = { lines.items + 2, lines.count - 2 };
    struct overrides given = { .args = &args };
    extent_parse(lines.items[0], &given.global, NULL);
    extent_parse(lines.items[1], &given.local, NULL);

    AUTO_CASE *c = NULL;
    if (case_parse("/*!\n[config]\n[test]\nkernel_name: k\narg_in: 0 buffer int[2] 1 2\n!*/\n",
                   "base", &c, NULL) < 0)
        abort();
    if (overrides_set_args(&given, fuzz_kernel(), c->launches, NULL) == 0)
        fuzz_round_trip(c);
    overrides_set_geometry(&given, c->launches);
}

static void configuration(const char *bytes, size_t size)
{
    AUTO_INI_FILE file = { 0 };
    uint32_t seconds;
    if (ini_file_read(fuzz_file(bytes, size), &file, NULL) == 0)
        for (size_t i = 0; i < file.n_entries; i++)
            duration_parse(file.entries[i].value, &seconds, NULL);
}

/* Or the C library would load and unload their modules all the time. */
__attribute__((constructor)) static void hold_converters(void)
{
    static const char *const names[] = { "UTF-16", "WINDOWS-1252", "ISO-8859-1" };
    static volatile iconv_t held[ARRAY_SIZE(names)];
    for (size_t i = 0; i < ARRAY_SIZE(held); i++)
        held[i] = iconv_open("UTF-8", names[i]);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static fuzz_fn *const parsers[] = { encodings, layout, macros, flags, configuration, assembly };
    fuzz_one_of(parsers, ARRAY_SIZE(parsers), bytes, size);
    return 0;
}
