/* inih tells neither the line of a key nor of a section without keys, so its reader keeps track. */
#include "base/ini_file.h"

#include <ctype.h>
#include <ini.h>
#include <stdio.h>
#include <strings.h>

#include "base/str.h"
#include "base/text.h"

enum {
    FILE_MAX_BYTES = 1 << 20,
    HEADING_MAX_BYTES = 48, /* inih cuts longer ones */
};

struct reading {
    char *rest;
    uint32_t line;
    const char *heading; /* the line, if it starts with a bracket */
    bool probed;
    struct ini_file *file;
    struct error cause;
};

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

/* After a heading comes a key of our own, which makes inih name the section. */
static char *next_line(char *to, int size, void *context)
{
    struct reading *r = context;
    r->probed = r->heading && !r->probed;
    if (!r->probed && !r->rest)
        return NULL;
    const char *line = r->probed ? "probe=" : strsep(&r->rest, "\n");
    if (!r->probed) {
        r->line++;
        r->heading = line[strspn(line, " \t")] == '[' ? line : NULL;
        error_set(&r->cause, "expected %s",
                  r->heading ? "'[section]' alone on its line" : "'key = value' or '[section]'");
    }
    snprintf(to, (size_t)size, "%s", line);
    return to;
}

static int on_key(void *context, const char *section, const char *key, const char *value)
{
    struct reading *r = context;
    struct ini_entry *entry = PUSH(r->file->entries, r->file->n_entries);
    *entry = (struct ini_entry){ r->line, NULL, xstrdup(r->probed ? section : value) };
    if (r->probed) {
        if (strlen(section) > HEADING_MAX_BYTES) {
            error_set(&r->cause, "the heading is longer than %d bytes", HEADING_MAX_BYTES);
            return false;
        }
        /* inih passes over what follows the bracket. */
        const char *after = strchr(r->heading, ']') + 1;
        return strchr("#;", after[strspn(after, " \t")]) != NULL;
    }
    entry->key = xstrdup(key);
    for (char *c = entry->key; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return *key && ini_file_unquote(entry->value, &r->cause) == 0;
}

int ini_file_read(const char *path, struct ini_file *file, struct error *error)
{
    AUTO_FREE char *text = NULL;
    const int status = text_read(path, FILE_MAX_BYTES, &text, error);
    if (status < 0)
        return status;
    ini_allow_multiline = ini_use_stack = false;
    ini_stop_on_first_error = true;
    ini_inline_comment_prefixes = ini_start_comment_prefixes;
    ini_initial_alloc = ini_max_line = (int)(strlen(text) + sizeof "probe=");
    struct reading r = { .rest = text, .file = file };
    if (ini_parse_stream(next_line, &r, on_key, &r) != 0)
        return FAIL(error, EINVAL, "%s:%u: %s", path, r.line, r.cause.message);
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
