/* iconv decodes; what is left to do here is to even out line ends and blanks. */
#include "base/text.h"

#include <iconv.h>

#include "base/file.h"

#define UTF8_MARK "\ufeff"

static const struct {
    const char *from, *to;
} substitutes[] = {
    { "\r\n", "\n" },  { "\r", "\n" },    { "\xc2\xa0", " " }, { "\u2007", " " },
    { "\u202f", " " }, { "\u2002", " " }, { "\u2003", " " },   { "\u2009", " " },
    { "\u3000", " " }, { "\u200b", "" },  { UTF8_MARK, "" },
};

static bool decode(const struct buf *raw, const char *encoding, struct buf *out)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    /* A mark may be untrue: a line in another encoding may have been pasted in below it. */
    const size_t mark = str_starts(raw->data, UTF8_MARK) ? strlen(UTF8_MARK) : 0;
    char *in = raw->data + mark;
    size_t left = raw->length - mark;
    bool ok = true;
    buf_truncate(out, 0);
    while (ok && left > 0) {
        char block[16384], *end = block;
        size_t room = sizeof block;
        ok = iconv(converter, &in, &left, &end, &room) != (size_t)-1 || errno == E2BIG;
        buf_add(out, block, sizeof block - room);
    }
    iconv_close(converter);
    return ok;
}

static bool is_utf16(const char *bytes)
{
    return str_starts(bytes, "\xff\xfe") || str_starts(bytes, "\xfe\xff");
}

bool text_is_marked(const char *bytes)
{
    return is_utf16(bytes) || str_starts(bytes, UTF8_MARK);
}

static bool decode_any(const struct buf *raw, struct buf *out)
{
    if (is_utf16(raw->data))
        return decode(raw, "UTF-16", out);
    return decode(raw, "UTF-8", out) || decode(raw, "WINDOWS-1252", out) ||
           decode(raw, "ISO-8859-1", out);
}

/* In place: no substitute is longer than what it replaces. */
static void even_out(char *text)
{
    char *to = text;
    for (const char *from = text; *from;) {
        size_t i = *from == '\r' || (*from & 0x80) ? 0 : ARRAY_SIZE(substitutes);
        while (i < ARRAY_SIZE(substitutes) && !str_starts(from, substitutes[i].from))
            i++;
        if (i < ARRAY_SIZE(substitutes)) {
            from += strlen(substitutes[i].from);
            to = mempcpy(to, substitutes[i].to, strlen(substitutes[i].to));
        } else {
            *to++ = *from++;
        }
    }
    *to = '\0';
}

int text_read(const char *path, size_t limit, char **ret, struct error *error)
{
    AUTO_BUF raw = { 0 };
    const int r = file_read(path, limit, &raw, error);
    if (r < 0)
        return r;

    AUTO_BUF text = { 0 };
    if (!decode_any(&raw, &text))
        return FAIL(error, EILSEQ, "%s:1: not valid text; save it as UTF-8", path);
    const bool has_nul = strlen(buf_text(&text)) < text.length;
    AUTO_FREE char *result = buf_take(&text);
    even_out(result);
    if (has_nul)
        return FAIL(error, EILSEQ, "%s:%u: a NUL byte: this is a binary file, not UTF-8 text", path,
                    1 + text_count_newlines(result, strlen(result)));
    *ret = MOVE(result);
    return 0;
}

uint32_t text_count_newlines(const char *text, size_t length)
{
    uint32_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += text[i] == '\n';
    return count;
}
