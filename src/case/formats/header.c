/*
 * line    = [ "[" section "]" | key ":" value ] [ "#" comment | "#@" key ":" value ]
 *
 * A value that ends in a backslash goes on in the next line. Formatters put a blank into "#@".
 */
#include "case/formats/header.h"

#include <ctype.h>

#include "case/formats/quote.h"
#include "case/limits.h"

#define KEY_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

struct splitter {
    struct reader *reader;
    struct header *header;
    const char *rest;
    uint32_t next_line;
    struct section *section; /* NULL outside [config] and [test] */
};

static char *take_line(struct splitter *s)
{
    const size_t length = strcspn(s->rest, "\n");
    char *line = xmemdup(s->rest, length);
    s->rest += length + (s->rest[length] == '\n');
    s->next_line++;
    return line;
}

static void add_entry(struct section *section, struct entry entry)
{
    *PUSH(section->entries, section->n_entries) = entry;
}

static void add_extension(struct splitter *s, char *text)
{
    text = str_trim(text);
    if (!*text)
        return;
    const size_t length = strspn(text, KEY_CHARACTERS "-");
    char *key = xmemdup(text, length);
    for (char *c = key; *c; c++)
        *c = (char)(*c == '-' ? '_' : tolower((unsigned char)*c));
    char *value = str_trim(text + length);
    value = str_trim(value + (*value == ':' || *value == '='));
    add_entry(s->section ? s->section : &s->header->config,
              (struct entry){ key, xstrdup(value), s->next_line - 1, true });
}

/* Appends the next line without its comment and continuations. */
static void take_joined_line(struct splitter *s, struct buf *out)
{
    for (bool continued = true; continued && *s->rest;) {
        AUTO_FREE char *line = take_line(s);
        char *comment = strchrnul(line, '#');
        char *mark = *comment ? comment + 1 + strspn(comment + 1, BLANKS) : comment;
        if (*mark == '@')
            add_extension(s, mark + 1);
        while (comment > line && isspace((unsigned char)comment[-1]))
            comment--;
        continued = comment > line && comment[-1] == '\\';
        buf_add(out, line, (size_t)(comment - line) - continued);
    }
}

/* The name in a line of the form "[name]", or NULL. Changes the line. */
static const char *section_name(char *line)
{
    line = str_trim(line);
    if (*line != '[' || !str_ends(line, "]"))
        return NULL;
    line[strlen(line) - 1] = '\0';
    return str_trim(line + 1);
}

static bool at_known_section(const struct splitter *s)
{
    AUTO_FREE char *line = xmemdup(s->rest, strcspn(s->rest, "#\n"));
    const char *name = section_name(line);
    return name && (str_has_word("config test", name) || str_starts(name, "program "));
}

static int take_source(struct splitter *s)
{
    if (s->header->source)
        return REFUSE(s->reader, "a second [program source]");
    struct buf source = { 0 };
    for (uint32_t line = 1; line < s->next_line; line++)
        buf_addc(&source, '\n');
    while (*s->rest && !at_known_section(s)) {
        AUTO_FREE char *line = take_line(s);
        buf_addf(&source, "%s\n", line);
    }
    s->header->source = buf_take(&source);
    s->section = NULL;
    return 0;
}

static int open_section(struct splitter *s, const char *name)
{
    struct header *h = s->header;
    if (str_eq(name, "program source"))
        return take_source(s);
    if (str_eq(name, "program binary"))
        return REFUSE(s->reader, NO_BINARIES);
    if (str_eq(name, "config")) {
        if (h->config.line)
            return REFUSE(s->reader, "a second [config]; the first is at line %u", h->config.line);
        s->section = &h->config;
    } else if (str_eq(name, "test")) {
        if (!h->config.line)
            return REFUSE(s->reader, "[config] must come before the first [test]");
        if (h->n_tests == CASE_LAUNCHES_MAX)
            return REFUSE(s->reader, "more launches than the limit of %d", CASE_LAUNCHES_MAX);
        s->section = PUSH(h->tests, h->n_tests);
    } else {
        return REFUSE(s->reader, "unknown section [%.40s]; expected [config] or [test]", name);
    }
    s->section->line = s->reader->line;
    return 0;
}

static int add_key(struct splitter *s, char *line)
{
    const int length = (int)strspn(line, KEY_CHARACTERS);
    char *colon = line + length + strspn(line + length, BLANKS);
    if (length == 0 || *colon != ':')
        return REFUSE(s->reader, "expected 'key: value' or '[section]', not '%.40s'", line);
    if (!s->section)
        return REFUSE(s->reader, "%.*s must be in a [config] or [test] section", length, line);
    const char *value = str_trim(colon + 1);
    if (!*value)
        return REFUSE(s->reader, "%.*s has no value", length, line);
    add_entry(s->section,
              (struct entry){ xmemdup(line, length), xstrdup(value), s->reader->line, false });
    return 0;
}

int header_split(struct reader *r, const char *text, struct header *out)
{
    const uint32_t first_line = r->line;
    struct splitter s = { .reader = r, .header = out, .rest = text, .next_line = first_line };
    while (*s.rest) {
        r->line = s.next_line;
        AUTO_BUF joined = { 0 };
        take_joined_line(&s, &joined);
        AUTO_FREE char *owned = buf_take(&joined);
        char *line = str_trim(owned);
        const char *name = section_name(line);
        if (*line && (name ? open_section(&s, name) : add_key(&s, line)) < 0)
            return -EINVAL;
    }
    r->line = first_line;
    return out->config.line ? 0 : REFUSE(r, "the header has no [config] section");
}

static void section_free(struct section *section)
{
    for (size_t i = 0; i < section->n_entries; i++) {
        free(section->entries[i].key);
        free(section->entries[i].value);
    }
    free(section->entries);
}

void header_free(struct header *h)
{
    section_free(&h->config);
    for (size_t i = 0; i < h->n_tests; i++)
        section_free(&h->tests[i]);
    free(h->tests);
    free(h->source);
    *h = (struct header){ 0 };
}

int entry_text(const struct reader *r, const struct entry *e, char **text)
{
    AUTO_BUF value = { 0 };
    if (!e->extension)
        buf_adds(&value, e->value);
    else if (quote_read(r, e->value, &value) < 0)
        return -EINVAL;
    free(*text);
    *text = buf_take(&value);
    return 0;
}

const struct entry *section_entry(const struct section *s, const char *key)
{
    for (size_t i = s->n_entries; i > 0; i--)
        if (str_eq(s->entries[i - 1].key, key))
            return &s->entries[i - 1];
    return NULL;
}
