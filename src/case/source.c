/* Tells code from comments and literals, and no more: the lexer is a layer above cases. */
#include "case/source.h"

#include <ctype.h>

#include "base/buf.h"
#include "base/text.h"

/* Up to `closer` or the end of the line, whichever comes first without a backslash before it. */
static const char *skip_until(const char *at, char closer)
{
    while (*at && *at != '\n' && *at != closer)
        at += at[0] == '\\' && at[1] && (closer != '\n' || at[1] == '\n') ? 2 : 1;
    return at + (*at == closer && closer != '\n');
}

const char *source_skip(const char *at)
{
    if (at[0] == '"' || at[0] == '\'')
        return skip_until(at + 1, at[0]);
    if (at[0] == '/' && at[1] == '/')
        return skip_until(at, '\n');
    if (at[0] != '/' || at[1] != '*')
        return at + 1;
    for (at += 2; *at; at++)
        if (at[0] == '*' && at[1] == '/')
            return at + 2;
    return at;
}

char *source_mask(const char *source)
{
    char *mask = xstrdup(source);
    for (char *at = mask; *at;) {
        const char *end = source_skip(at);
        const char cover = *at == '/' ? ' ' : '"';
        if (end == at + 1)
            at++;
        for (; at < end; at++)
            if (*at != '\n')
                *at = cover;
    }
    return mask;
}

uint32_t source_line(const char *source, const char *at)
{
    return 1 + text_count_newlines(source, (size_t)(at - source));
}

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

size_t source_word_length(const char *at)
{
    size_t length = 0;
    while (is_word_character(at[length]))
        length++;
    return length;
}

const char *source_find_word(const char *source, const char *word)
{
    const size_t length = strlen(word);
    for (const char *at = source; (at = strstr(at, word)); at++)
        if ((at == source || !is_word_character(at[-1])) && !is_word_character(at[length]))
            return at;
    return NULL;
}

char *source_for_writing(const char *source)
{
    const char *at = source + strspn(source, " \t\n"), *end = at + strlen(at);
    while (end > at && strchr(" \t\n", end[-1]))
        end--;
    while (at < end && at > source && at[-1] != '\n')
        at--;

    struct buf out = { 0 };
    AUTO_FREE char *mask = strstr(at, "!*/") ? source_mask(source) : NULL;
    for (const char *mark; mask && (mark = strstr(at, "!*/")); at = mark + 3) {
        buf_add(&out, at, (size_t)(mark - at));
        buf_adds(&out, mask[mark - source] == '"' ? "!*\\057" : "! */");
    }
    buf_add(&out, at, (size_t)(end - at));
    buf_addc(&out, '\n');
    return buf_take(&out);
}
