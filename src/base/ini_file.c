/*
 * inih gets one line at a time. Given a whole file, it would split long lines in silence, join
 * indented ones, and tell neither the line of a key nor of a section that is empty.
 */
#include "base/ini_file.h"

#include "config.h"

#include <ctype.h>
#include <ini.h>
#include <strings.h>

#include "base/str.h"
#include "base/text.h"

enum {
    FILE_MAX_BYTES = 1 << 20,
    HEADING_MAX_BYTES = 48, /* inih cuts longer ones */
    LINE_SPARE_BYTES = 3,   /* inih's room for CR, LF and NUL */
};

/* Some distributions let a program choose inih's limit. */
size_t ini_file_longest_line(void)
{
#if HAVE_DECL_INI_MAX_LINE
    ini_max_line = 8192;
    return (size_t)ini_max_line - LINE_SPARE_BYTES;
#else
    return INI_MAX_LINE - LINE_SPARE_BYTES;
#endif
}

static char *without_comment(char *line)
{
    for (char *c = line; (c = strpbrk(c, "#;")); c++) {
        if (c == line || c[-1] == ' ' || c[-1] == '\t') {
            *c = '\0';
            break;
        }
    }
    return str_trim(line);
}

int ini_file_unquote(char *value, struct error *error)
{
    if (value[0] != '"' && value[0] != '\'')
        return 0;
    const size_t length = strlen(value);
    if (strchr(value + 1, value[0]) != value + length - 1)
        return FAIL(error, EINVAL, "quotes must go around the whole value, and hide no comment");
    memmove(value, value + 1, length - 2);
    value[length - 2] = '\0';
    return 0;
}

int ini_file_bool(const char *value, bool *ret, struct error *error)
{
    static const char *const words[] = { "no", "yes", "false", "true", "off", "on", "0", "1" };
    for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
        if (strcasecmp(value, words[i]) == 0) {
            *ret = i % 2 == 1;
            return 0;
        }
    }
    return FAIL(error, EINVAL, "'%s' is neither yes nor no", value);
}

static int on_key(void *context, const char *section, const char *key, const char *value)
{
    struct ini_entry *entry = context;
    entry->key = *section ? NULL : xstrdup(key);
    entry->value = xstrdup(*section ? section : value);
    return *section || *key;
}

static int parse_heading(const char *line, struct ini_entry *entry, struct error *error)
{
    const size_t length = strlen(line);
    if (length < 3 || strchr(line, ']') != line + length - 1)
        return FAIL(error, EINVAL, "expected '[section]' alone on its line");
    if (length - 2 > HEADING_MAX_BYTES)
        return FAIL(error, EINVAL, "the heading is longer than %d bytes", HEADING_MAX_BYTES);
    /* Only a key makes inih name the section. */
    AUTO_FREE char *text = xasprintf("%s\n=", line);
    return ini_parse_string(text, on_key, entry) ? FAIL(error, EINVAL, "expected '[section]'") : 0;
}

static int parse_key(const char *line, struct ini_entry *entry, struct error *error)
{
    if (strlen(line) > ini_file_longest_line())
        return FAIL(error, EINVAL, "the line is longer than %zu bytes", ini_file_longest_line());
    if (ini_parse_string(line, on_key, entry) != 0 || !entry->key)
        return FAIL(error, EINVAL, "expected 'key = value' or '[section]'");
    for (char *c = entry->key; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return ini_file_unquote(entry->value, error);
}

int ini_file_read(const char *path, struct ini_file *file, struct error *error)
{
    AUTO_FREE char *text = NULL;
    int r = text_read(path, FILE_MAX_BYTES, &text, error);
    if (r < 0)
        return r;

    char *rest = text;
    for (uint32_t number = 1; rest; number++) {
        const char *line = without_comment(strsep(&rest, "\n"));
        if (!*line)
            continue;
        struct ini_entry *entry = PUSH(file->entries, file->n_entries);
        entry->line = number;
        struct error cause;
        r = *line == '[' ? parse_heading(line, entry, &cause) : parse_key(line, entry, &cause);
        if (r < 0)
            return FAIL(error, -r, "%s:%u: %s", path, number, cause.message);
    }
    return 0;
}

void ini_file_free(struct ini_file *file)
{
    for (size_t i = 0; i < file->n_entries; i++) {
        free(file->entries[i].key);
        free(file->entries[i].value);
    }
    free(file->entries);
    *file = (struct ini_file){ 0 };
}
