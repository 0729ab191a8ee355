/* Picks the reader for a file, then makes the case stand alone and holds it to the limits. */
#include <strings.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"
#include "case/limits.h"
#include "case/piglit.h"

static const char *suffix_of(const char *path)
{
    const char *base = path_base(path), *dot = strrchr(base, '.');
    return dot ? dot : base + strlen(base);
}

static bool has_suffix(const char *path, const char *suffix)
{
    return strcasecmp(suffix_of(path), suffix) == 0;
}

int case_load_with(const char *path, const char *options, struct kernel_case **ret,
                   struct error *error)
{
    AUTO_FREE char *text = NULL;
    int r = text_read(path, CASE_FILE_MAX, &text, error);
    if (r < 0)
        return r;
    struct reader reader = { .path = path, .opens_files = true, .error = error };
    AUTO_CASE *c = case_new(path_base(path));
    r = has_suffix(path, ".program_test") ? piglit_read_program_test(&reader, text, c)
                                          : piglit_read_source(&reader, text, c);
    if (r < 0)
        return r;
    if (options && *options) {
        AUTO_FREE char *own = c->options;
        c->options = xasprintf("%s%s%s", own, *own ? " " : "", options);
    }
    *ret = MOVE(c);
    return 0;
}

int case_load(const char *path, struct kernel_case **ret, struct error *error)
{
    return case_load_with(path, NULL, ret, error);
}

int case_parse(const char *text, const char *name, struct kernel_case **ret, struct error *error)
{
    struct reader reader = { .path = name, .error = error };
    AUTO_CASE *c = case_new(path_base(name));
    const int r = piglit_read_source(&reader, text, c);
    if (r < 0)
        return r;
    *ret = MOVE(c);
    return 0;
}

int case_find(const char *path, struct strings *out, struct error *error)
{
    if (!dir_exists(path)) {
        strings_add(out, path);
        return 0;
    }
    AUTO_STRINGS entries = { 0 };
    int r = dir_list(path, &entries, error);
    for (size_t i = 0; r == 0 && i < entries.count; i++) {
        const char *entry = entries.items[i];
        if (dir_exists(entry) || has_suffix(entry, ".cl") || has_suffix(entry, ".program_test"))
            r = case_find(entry, out, error);
    }
    return r;
}
