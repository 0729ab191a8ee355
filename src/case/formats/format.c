#include "case/formats/format.h"

#include <ctype.h>

#include "base/file.h"

static const struct format format_binary = { .suffixes = ".bin .bc", .refusal = NO_BINARIES };

static const struct format *const formats[] = {
    &format_binary,   &format_program_test, &format_sim,    &format_spirv,
    &format_assembly, &format_clsmith,      &format_piglit,
};

const char *format_suffix(const char *path)
{
    const char *base = path_base(path), *dot = strrchr(base, '.');
    return dot ? dot : base + strlen(base);
}

const struct format *format_of(const char *path, const char *text)
{
    AUTO_FREE char *suffix = xstrdup(format_suffix(path));
    for (char *c = suffix; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
        const struct format *f = formats[i];
        if (f->suffixes ? *suffix && str_has_word(f->suffixes, suffix)
                        : text && f->recognises(text))
            return f;
    }
    return NULL;
}
