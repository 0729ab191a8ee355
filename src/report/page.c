/* Makes foreign text harmless. Exact values are quoted as code; prose is escaped and defused. */
#include "report/page.h"

#include <ctype.h>
#include <strings.h>

#define ZERO_WIDTH_SPACE "\xe2\x80\x8b"
#define ELLIPSIS "..."

enum { LINE_LIMIT = 400, LABEL_WIDTH = 17, LONGEST_RUN = 40 };

void page_free(struct page *p)
{
    buf_free(&p->out);
    strings_free(&p->pieces);
}

/* The longest length up to `limit` that splits no UTF-8 sequence. `s` is longer than that. */
static size_t whole_characters(const char *s, size_t limit)
{
    while (limit > 0 && ((uint8_t)s[limit] & 0xc0) == 0x80)
        limit--;
    return limit;
}

static void shorten(char *s, size_t limit)
{
    if (strlen(s) > limit)
        memcpy(s + whole_characters(s, limit - strlen(ELLIPSIS)), ELLIPSIS, sizeof ELLIPSIS);
}

/* With no backtick left in it, no parser can disagree on where a code span ends. */
static char *one_line(const char *s, bool keep_backticks)
{
    AUTO_FREE char *text = str_printable(s ? s : "");
    for (char *c = text; *c; c++)
        if (*c == '\n' || *c == '\t')
            *c = ' ';
        else if (*c == '`' && !keep_backticks)
            *c = '\'';
    shorten(text, LINE_LIMIT);
    return xstrdup(str_trim(text));
}

static bool ends_in(const char *line, size_t at, const char *word)
{
    const size_t length = strlen(word);
    return at + 1 >= length && strncasecmp(line + at + 1 - length, word, length) == 0;
}

/* Whether a mention, a reference or a link could go on after line[at]. */
static bool opens_reference(const char *line, size_t at)
{
    const char *s = line + at;
    if (strchr("@#!~%&$", *s))
        return isalnum((unsigned char)s[1]) || (s[1] && strchr("_\".", s[1]));
    /* After a bare "http:", Gitea takes all up to the line's next URL as a link, backticks too. */
    if (s[1] == ':')
        return str_starts(s + 1, "://") || ends_in(line, at, "tp") || ends_in(line, at, "tps");
    return ends_in(line, at, "GH-") || (s[1] == '.' && ends_in(line, at, "www"));
}

/* Trackers look for references after they have undone backslashes, so those cannot stop them. */
static char *defuse(const char *line, const char *escaped)
{
    struct buf out = { 0 };
    for (size_t at = 0; line[at]; at++) {
        if (strchr(escaped, line[at]))
            buf_addc(&out, '\\');
        buf_addc(&out, line[at]);
        if (opens_reference(line, at))
            buf_adds(&out, ZERO_WIDTH_SPACE);
    }
    return buf_take(&out);
}

char *inert_line(const char *s, size_t limit)
{
    AUTO_FREE char *line = one_line(s, false);
    char *inert = defuse(line, "");
    shorten(inert, limit);
    return inert;
}

static const char *keep(struct page *p, char *piece)
{
    strings_take(&p->pieces, piece);
    return piece;
}

const char *page_text(struct page *p, const char *s)
{
    const char *line = keep(p, one_line(s, !p->markdown));
    if (!p->markdown)
        return line;
    const char *escaped = keep(p, defuse(line, "\\*_[]<>&~$|#{}"));
    /* As the first word of an item, these would start a list or a quick action. */
    const char first = line[strspn(line, "0123456789")];
    if (first && strchr(isdigit((unsigned char)*line) ? ".)" : "-+/", first))
        return keep(p, xasprintf(ZERO_WIDTH_SPACE "%s", escaped));
    return escaped;
}

const char *page_code(struct page *p, const char *s)
{
    const char *line = keep(p, one_line(s, !p->markdown));
    return p->markdown && *line ? keep(p, xasprintf("`%s`", line)) : line;
}

static void start_part(struct page *p, bool is_item)
{
    if (p->out.length > 0 && !(is_item && p->in_list))
        buf_addc(&p->out, '\n');
    p->in_list = is_item;
    p->after_heading = false;
}

void page_title(struct page *p, const char *title)
{
    start_part(p, false);
    buf_addf(&p->out, "%s%s\n", p->markdown ? "# " : "", page_text(p, title));
}

void page_heading(struct page *p, const char *heading)
{
    start_part(p, false);
    buf_addf(&p->out, p->markdown ? "## %s\n" : "%s:\n", heading);
    p->in_list = p->after_heading = !p->markdown;
}

void page_paragraph(struct page *p, const char *format, ...)
{
    start_part(p, false);
    va_list args;
    va_start(args, format);
    buf_addv(&p->out, format, args);
    va_end(args);
    buf_addc(&p->out, '\n');
}

void page_item(struct page *p, const char *label, const char *format, ...)
{
    start_part(p, true);
    if (p->markdown)
        buf_addf(&p->out, "- **%s:** ", label);
    else
        buf_addf(&p->out, "    %-*s ", LABEL_WIDTH, label);
    va_list args;
    va_start(args, format);
    buf_addv(&p->out, format, args);
    va_end(args);
    buf_addc(&p->out, '\n');
}

static void add_indented(struct buf *out, const char *indent, const char *text)
{
    while (*text) {
        const size_t length = strcspn(text, "\n");
        if (length > 0)
            buf_adds(out, indent);
        buf_add(out, text, length);
        buf_addc(out, '\n');
        text += length + (text[length] != '\0');
    }
}

/* More backticks than any run within `text`. Parsers cap that count, so long runs are broken. */
static const char *fence_for(struct page *p, char *text)
{
    size_t length = 3, run = 0;
    for (char *c = text; *c; c++) {
        if (*c == '`' && run == LONGEST_RUN)
            *c = '\'';
        run = *c == '`' ? run + 1 : 0;
        length = MAX(length, run + 1);
    }
    return keep(p, memset(xcalloc(length + 1, 1), '`', length));
}

void page_block(struct page *p, const char *language, const char *text)
{
    AUTO_FREE char *clean = str_printable(text);
    const size_t length = strlen(clean);
    const size_t kept = length > p->block_limit ? whole_characters(clean, p->block_limit) : length;
    clean[kept] = '\0';

    start_part(p, p->after_heading);
    p->in_list = false;
    if (p->markdown) {
        /*
         * GitLab runs a line that starts with a slash, and may not see where a fence ends. Markdown
         * takes the fence's own indent off each line again.
         */
        const char *fence = fence_for(p, clean);
        buf_addf(&p->out, " %s%s\n", fence, language);
        add_indented(&p->out, " ", clean);
        buf_addf(&p->out, " %s\n", fence);
    } else {
        add_indented(&p->out, "    ", clean);
    }
    if (kept < length)
        page_paragraph(p, "(%zu more bytes are left out.)", length - kept);
}

void page_folded(struct page *p, const char *summary, const char *language, const char *text)
{
    if (p->markdown)
        page_paragraph(p, "<details><summary>%s</summary>", summary);
    else
        page_heading(p, summary);
    page_block(p, language, text);
    if (p->markdown)
        page_paragraph(p, "</details>");
}
