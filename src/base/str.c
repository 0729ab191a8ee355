#include "base/str.h"

#include <ctype.h>
#include <errno.h>

#include "base/buf.h"

#define REPLACEMENT "\xef\xbf\xbd"

bool str_eq(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool str_starts(const char *s, const char *prefix)
{
    return strncmp(s, prefix, strlen(prefix)) == 0;
}

bool str_ends(const char *s, const char *suffix)
{
    const size_t length = strlen(s), tail = strlen(suffix);
    return length >= tail && strcmp(s + length - tail, suffix) == 0;
}

bool str_has_word(const char *list, const char *word)
{
    const size_t length = strlen(word);
    while (list && *list) {
        list += strspn(list, " \t\n");
        const size_t span = strcspn(list, " \t\n");
        if (span > 0 && span == length && memcmp(list, word, length) == 0)
            return true;
        list += span;
    }
    return false;
}

char *str_trim(char *s)
{
    while (isspace((unsigned char)*s))
        s++;
    size_t length = strlen(s);
    while (length > 0 && isspace((unsigned char)s[length - 1]))
        s[--length] = '\0';
    return s;
}

int str_to_u64(const char *s, uint64_t max, uint64_t *ret)
{
    if (!isdigit((unsigned char)*s))
        return -EINVAL;
    char *end;
    errno = 0;
    const uint64_t value = strtoull(s, &end, 10);
    if (*end)
        return -EINVAL;
    if (errno || value > max)
        return -ERANGE;
    *ret = value;
    return 0;
}

/* The length of the UTF-8 sequence at `s`, or 0 if there is none. */
static size_t sequence_length(const uint8_t *s, size_t left)
{
    static const uint32_t lowest[] = { 0, 0, 0x80, 0x800, 0x10000 };
    if (s[0] < 0x80)
        return s[0] != 0;
    const size_t length = s[0] >= 0xf8   ? 0
                          : s[0] >= 0xf0 ? 4
                          : s[0] >= 0xe0 ? 3
                          : s[0] >= 0xc0 ? 2
                                         : 0;
    if (length == 0 || length > left)
        return 0;
    uint32_t code = s[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((s[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (s[i] & 0x3fU);
    }
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < lowest[length] || code > 0x10ffff || surrogate ? 0 : length;
}

static bool is_control(const uint8_t *s, size_t length)
{
    if (length == 1)
        return (s[0] < 0x20 && s[0] != '\t' && s[0] != '\n') || s[0] == 0x7f;
    /* Those of C1, and those that reorder text or end a line. */
    if (length == 2)
        return (s[0] == 0xc2 && s[1] < 0xa0) || (s[0] == 0xd8 && s[1] == 0x9c);
    const uint32_t code = (s[0] & 0x1fU) << 12 | (s[1] & 0x3fU) << 6 | (s[2] & 0x3fU);
    return code == 0x200e || code == 0x200f || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

static char *clean_copy(const char *bytes, size_t length, bool keep_controls)
{
    struct buf out = { 0 };
    size_t at = 0;
    while (at < length && bytes[at] >= ' ' && bytes[at] <= '~')
        at++;
    buf_add(&out, bytes, at);
    while (at < length) {
        const uint8_t *s = (const uint8_t *)bytes + at;
        const size_t n = sequence_length(s, length - at);
        if (n > 0 && (keep_controls || !is_control(s, n)))
            buf_add(&out, s, n);
        else if (*s != '\r')
            buf_adds(&out, REPLACEMENT);
        at += MAX(n, 1);
    }
    return buf_take(&out);
}

char *str_utf8(const char *bytes, size_t length)
{
    return clean_copy(bytes, length, true);
}

char *str_printable(const char *s)
{
    return clean_copy(s, strlen(s), false);
}

void strings_take(struct strings *list, char *s)
{
    list->items = xrealloc(list->items, (list->count + 2) * sizeof *list->items);
    list->items[list->count++] = s;
    list->items[list->count] = NULL;
}

void strings_add(struct strings *list, const char *s)
{
    strings_take(list, xstrdup(s));
}

void strings_add_all(struct strings *list, const struct strings *more)
{
    for (size_t i = 0; more && i < more->count; i++)
        strings_add(list, more->items[i]);
}

bool strings_has(const struct strings *list, const char *s)
{
    for (size_t i = 0; i < list->count; i++)
        if (str_eq(list->items[i], s))
            return true;
    return false;
}

void strings_split(struct strings *list, const char *text, const char *separators)
{
    while (text && *text) {
        const size_t length = strcspn(text, separators);
        if (length > 0)
            strings_take(list, xmemdup(text, length));
        text += length + (text[length] != '\0');
    }
}

char *strings_join(const struct strings *list, const char *separator)
{
    struct buf out = { 0 };
    for (size_t i = 0; i < list->count; i++)
        buf_addf(&out, "%s%s", i > 0 ? separator : "", list->items[i]);
    return buf_take(&out);
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void strings_sort(struct strings *list)
{
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, compare_strings);
}

void strings_free(struct strings *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (struct strings){ 0 };
}
