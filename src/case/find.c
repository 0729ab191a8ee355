/*
 * Finds the cases in a folder. Whatever looks like a case but cannot be read is listed all the
 * same: loading it then says why, and the other cases still run.
 */
#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"
#include "case/formats/format.h"
#include "case/limits.h"

struct walk {
    struct strings folders; /* seen so far, by real path, as links may form a loop */
    struct strings *out;
};

static bool is_case_file(const char *path)
{
    struct stat st;
    const struct format *format = format_of(path, NULL);
    return format && !format->refusal && (stat(path, &st) < 0 || S_ISREG(st.st_mode));
}

static void add_included(const char *text, struct strings *names)
{
    for (const char *at = text; (at = strstr(at, "#include"));) {
        at += strlen("#include");
        at += strspn(at, " \t\"<");
        strings_take(names, xmemdup(at, strcspn(at, BLANKS "\">#")));
    }
}

/* Notes the files that this one uses as source, and whether it has no header itself. */
static void survey(const char *path, struct strings *used, struct strings *bare)
{
    AUTO_FREE char *text = NULL;
    if (text_read(path, CASE_SOURCE_MAX, &text, NULL) < 0)
        return;
    const struct format *format = format_of(path, NULL);
    char *name = format->source_file ? format->source_file(text) : NULL;
    if (name)
        strings_take(used, name);
    add_included(text, used);
    if (format == &format_piglit && !strstr(text, "[config]"))
        strings_add(bare, path);
}

static bool is_used(const struct strings *used, const char *path)
{
    for (size_t i = 0; i < used->count; i++)
        if (str_eq(path_base(used->items[i]), path_base(path)))
            return true;
    return false;
}

static int find_in(struct walk *walk, const char *folder, struct error *error)
{
    char *real = realpath(folder, NULL);
    const bool seen = real && strings_has(&walk->folders, real);
    if (real)
        strings_take(&walk->folders, real);
    AUTO_STRINGS entries = { 0 };
    const int r = seen ? 0 : dir_list(folder, &entries, error);

    AUTO_STRINGS used = { 0 };
    AUTO_STRINGS bare = { 0 };
    for (size_t i = 0; i < entries.count; i++)
        if (is_case_file(entries.items[i]))
            survey(entries.items[i], &used, &bare);
    for (size_t i = 0; i < entries.count; i++) {
        const char *path = entries.items[i];
        const bool is_part = is_used(&used, path) && strings_has(&bare, path);
        if (dir_exists(path) ? find_in(walk, path, NULL) < 0 : is_case_file(path) && !is_part)
            strings_add(walk->out, path);
    }
    return r;
}

int case_find(const char *path, struct strings *out, struct error *error)
{
    if (!dir_exists(path)) {
        strings_add(out, path);
        return 0;
    }
    struct walk walk = { .out = out };
    const int r = find_in(&walk, path, error);
    strings_free(&walk.folders);
    return r;
}
