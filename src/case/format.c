/* Suffixes match in either case of letter. */
#include "case/format.h"

#include <strings.h>

#include "base/file.h"

const char *case_suffix_of(const char *path)
{
    const char *base = path_base(path), *dot = strrchr(base, '.');
    return dot ? dot : base + strlen(base);
}

enum case_format case_format_of(const char *path)
{
    static const struct {
        const char *suffix;
        enum case_format format;
    } formats[] = {
        { ".cl", FORMAT_SOURCE },  { ".program_test", FORMAT_PROGRAM_TEST },
        { ".sim", FORMAT_SIM },    { ".bin", FORMAT_BINARY },
        { ".spv", FORMAT_BINARY }, { ".bc", FORMAT_BINARY },
    };
    for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
        if (strcasecmp(case_suffix_of(path), formats[i].suffix) == 0)
            return formats[i].format;
    return FORMAT_OTHER;
}
