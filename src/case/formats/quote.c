/* escape = "\" ( letter | octal{1,3} | "x" hex{1,2} ) */
#include "case/formats/quote.h"

static const char letters[] = "\\\"abfnrtv'?/";
static const char meanings[] = "\\\"\a\b\f\n\r\t\v'?/";

/* A slash next to a star is a comment's mark, and after question marks it is a trigraph. */
static bool is_unsafe_slash(const char *text, size_t length, size_t at)
{
    return text[at] == '/' && ((at > 0 && (text[at - 1] == '*' || text[at - 1] == '?')) ||
                               (at + 1 < length && text[at + 1] == '*'));
}

void quote_write(const char *text, size_t length, struct buf *out)
{
    buf_addc(out, '"');
    for (size_t i = 0; i < length; i++) {
        const uint8_t c = (uint8_t)text[i];
        if (c && strchr("\\\"\n\r\t", c))
            buf_addf(out, "\\%c", letters[strchr(meanings, c) - meanings]);
        else if (c < ' ' || c > '~' || is_unsafe_slash(text, length, i))
            buf_addf(out, "\\%03o", c);
        else
            buf_addc(out, (char)c);
    }
    buf_addc(out, '"');
}

/* `at` is after the backslash. Returns the escape's length, or 0 if it is none. */
static size_t read_escape(const char *at, char *ret)
{
    const char *letter = *at ? strchr(letters, *at) : NULL;
    if (letter) {
        *ret = meanings[letter - letters];
        return 1;
    }
    const bool hex = *at == 'x';
    const size_t digits =
        hex ? MIN(strspn(at + 1, "0123456789abcdefABCDEF"), 2) : MIN(strspn(at, "01234567"), 3);
    char number[4] = { 0 };
    memcpy(number, at + hex, digits);
    *ret = (char)strtoul(number, NULL, hex ? 16 : 8);
    return *ret ? hex + digits : 0;
}

int quote_unescape(const struct reader *r, const char *text, size_t length, struct buf *out)
{
    for (size_t i = 0; i < length; i++) {
        char c = text[i];
        if (c == '\\') {
            const size_t taken = read_escape(text + i + 1, &c);
            if (taken == 0)
                return REFUSE(r, "'%.4s' is not an escape that text may hold", text + i);
            i += taken;
        }
        buf_addc(out, c);
    }
    return 0;
}

int quote_read(const struct reader *r, const char *text, struct buf *out)
{
    if (*text != '"') {
        buf_adds(out, text);
        return 0;
    }
    while (*text == '"') {
        const char *end = ++text;
        while (*end && *end != '"')
            end += end[0] == '\\' && end[1] ? 2 : 1;
        if (!*end)
            return REFUSE(r, "the closing quote is missing");
        if (quote_unescape(r, text, (size_t)(end - text), out) < 0)
            return -EINVAL;
        text = end + 1 + strspn(end + 1, BLANKS);
    }
    return *text && *text != '#' ? REFUSE(r, "unexpected '%.40s' after the quote", text) : 0;
}
