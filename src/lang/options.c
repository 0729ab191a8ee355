#include "lang/options.h"

#include <ctype.h>

#include "base/buf.h"

static const char standard[] =
    "-cl-fast-relaxed-math -cl-unsafe-math-optimizations -cl-mad-enable -cl-finite-math-only "
    "-cl-no-signed-zeros "
    "-g -cl-opt-disable -cl-single-precision-constant -cl-denorms-are-zero -cl-strict-aliasing "
    "-cl-fp32-correctly-rounded-divide-sqrt -cl-uniform-work-group-size -cl-no-subgroup-ifp "
    "-cl-kernel-arg-info -cl-std=CL1.1 -cl-std=CL1.2 -cl-std=CL2.0 -cl-std=CL3.0";

/* The versions of OpenCL that have it. */
static const struct {
    const char *options;
    uint32_t first, last;
} periods[] = {
    { "-cl-strict-aliasing", 10, 10 },
    { "-cl-kernel-arg-info -cl-fp32-correctly-rounded-divide-sqrt", 12, UINT32_MAX },
    { "-g -cl-uniform-work-group-size", 20, UINT32_MAX },
    { "-cl-no-subgroup-ifp", 21, UINT32_MAX },
};

static const char *skip_blanks(const char *s)
{
    while (isspace((unsigned char)*s))
        s++;
    return s;
}

static const char *word_end(const char *s)
{
    for (bool quoted = false; *s && (quoted || !isspace((unsigned char)*s)); s++) {
        if (*s == '\\' && s[1] == '"')
            s++;
        else if (*s == '"')
            quoted = !quoted;
    }
    return s;
}

void options_split(const char *text, struct strings *out)
{
    for (const char *s = skip_blanks(text ? text : ""); *s;) {
        const char *end = word_end(s);
        if (end - s == 2 && s[0] == '-' && strchr("DUI", s[1]) && *skip_blanks(end))
            end = word_end(skip_blanks(end));
        strings_take(out, xmemdup(s, (size_t)(end - s)));
        s = skip_blanks(end);
    }
}

enum option_kind option_kind(const char *option)
{
    if (str_starts(option, "-D") || str_starts(option, "-U"))
        return OPTION_MACRO;
    if (str_starts(option, "-I"))
        return OPTION_INCLUDE;
    if (str_has_word("-w -Werror", option))
        return OPTION_WARNING;
    return str_has_word(standard, option) ? OPTION_STANDARD : OPTION_VENDOR;
}

char *option_value(const char *option)
{
    struct buf value = { 0 };
    for (const char *s = skip_blanks(option + 2); *s; s++) {
        if (*s == '\\' && s[1] == '"')
            buf_addc(&value, *++s);
        else if (*s != '"')
            buf_addc(&value, isspace((unsigned char)*s) ? ' ' : *s);
    }
    return buf_take(&value);
}

char *options_select(const char *text, uint32_t kinds)
{
    AUTO_STRINGS options = { 0 };
    options_split(text, &options);
    struct buf kept = { 0 };
    for (size_t i = 0; i < options.count; i++)
        if (option_kind(options.items[i]) & kinds)
            buf_join(&kept, " ", options.items[i]);
    return buf_take(&kept);
}

char *options_language(const char *text)
{
    AUTO_STRINGS options = { 0 };
    options_split(text, &options);
    for (size_t i = options.count; i-- > 0;)
        if (str_starts(options.items[i], OPTION_LANGUAGE))
            return xstrdup(options.items[i] + strlen(OPTION_LANGUAGE));
    return NULL;
}

bool options_are_defined_in(const char *text, uint32_t version)
{
    AUTO_STRINGS options = { 0 };
    options_split(text, &options);
    for (size_t i = 0; i < options.count; i++)
        for (size_t k = 0; k < ARRAY_SIZE(periods); k++)
            if (str_has_word(periods[k].options, options.items[i]) &&
                (version < periods[k].first || version > periods[k].last))
                return false;
    return !options_have(text, OPTION_VENDOR);
}

bool options_have(const char *text, enum option_kind kind)
{
    AUTO_FREE char *selected = options_select(text, kind);
    return *selected != '\0';
}

bool options_name(const char *text, const char *words)
{
    AUTO_STRINGS options = { 0 };
    options_split(text, &options);
    for (size_t i = 0; i < options.count; i++)
        if (str_has_word(words, options.items[i]))
            return true;
    return false;
}

bool language_is_cxx(const char *name)
{
    return name && str_has_word("CLC++ CLC++1.0 CLC++2021 clc++ clc++1.0 clc++2021", name);
}
