#include "source.h"

#include <ctype.h>

#include "base/buf.h"

#define PAIRS "++ -- -> << >> <= >= == != && || += -= *= /= %= &= |= ^= // /*"
#define MAX_GROUPS 10

static bool is_word_char(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool is_pair(char first, char second)
{
    return str_has_word(PAIRS, (char[]){ first, second, '\0' });
}

/* Up to `end`, which a backslash makes ordinary. */
static size_t length_until(const char *s, char end)
{
    size_t n = 1;
    while (s[n] && s[n] != end)
        n += s[n] == '\\' && s[n + 1] ? 2 : 1;
    return n + (s[n] && end != '\n');
}

static size_t number_length(const char *s)
{
    const char *exponents = s[0] == '0' && tolower((unsigned char)s[1]) == 'x' ? "pP" : "eE";
    size_t n = 1;
    while (is_word_char(s[n]) || s[n] == '.' ||
           ((s[n] == '+' || s[n] == '-') && strchr(exponents, s[n - 1])))
        n++;
    return n;
}

static size_t token_length(const char *s)
{
    if (str_starts(s, "/*"))
        return strstr(s + 2, "*/") ? (size_t)(strstr(s + 2, "*/") + 2 - s) : strlen(s);
    if (*s == '#' || str_starts(s, "//"))
        return length_until(s, '\n');
    if (*s == '"' || *s == '\'')
        return length_until(s, *s);
    if (isdigit((unsigned char)s[*s == '.']))
        return number_length(s);
    if (str_starts(s, "<<=") || str_starts(s, ">>=") || str_starts(s, "..."))
        return 3;
    size_t n = 0;
    while (is_word_char(s[n]))
        n++;
    return n > 0 ? n : s[1] && is_pair(s[0], s[1]) ? 2 : 1;
}

void source_tokens(const char *source, struct strings *tokens)
{
    for (const char *s = source; *s;) {
        const size_t n = isspace((unsigned char)*s) ? 1 : token_length(s);
        if (!isspace((unsigned char)*s) && !str_starts(s, "//") && !str_starts(s, "/*"))
            strings_take(tokens, xmemdup(s, n));
        s += n;
    }
}

static bool would_merge(const char *left, const char *right)
{
    const char last = left[strlen(left) - 1];
    /* 0xe+1 is one malformed number. */
    const bool exponent = isdigit((unsigned char)left[0]) && strchr("eE", last);
    return (is_word_char(last) && is_word_char(right[0])) || is_pair(last, right[0]) ||
           (exponent && strchr("+-", right[0]));
}

char *source_join(const struct strings *tokens)
{
    AUTO_BUF out = { 0 };
    for (size_t i = 0; i < tokens->count; i++) {
        const char *token = tokens->items[i];
        if (token[0] == '#')
            buf_addf(&out, "\n%s\n", token);
        else
            buf_addf(&out, "%s%s", i && would_merge(tokens->items[i - 1], token) ? " " : "", token);
    }
    return buf_take(&out);
}

char *source_compact(const char *source)
{
    AUTO_STRINGS tokens = { 0 };
    source_tokens(source, &tokens);
    return source_join(&tokens);
}

static int nesting(const char *token)
{
    return strchr("([{", token[0]) ? 1 : strchr(")]}", token[0]) ? -1 : 0;
}

size_t source_partner(const struct strings *tokens, size_t at)
{
    const int step = nesting(tokens->items[at]);
    int depth = 0;
    for (size_t i = at; i < tokens->count; i += (size_t)step) {
        depth += nesting(tokens->items[i]);
        if (depth == 0)
            return i;
    }
    return at;
}

size_t source_item_end(const struct strings *tokens, size_t at)
{
    for (size_t i = at; i < tokens->count; i++) {
        const char *token = tokens->items[i];
        const bool body = token[0] == '{' && i > at && tokens->items[i - 1][0] == ')';
        if (nesting(token) > 0)
            i = source_partner(tokens, i);
        if (body || token[0] == ';' || (token[0] == '#' && i == at))
            return i + 1;
    }
    return tokens->count;
}

/* NULL if the item is no function's definition. */
static const char *function_name(const struct strings *tokens, size_t start, size_t end)
{
    if (tokens->items[end - 1][0] != '}')
        return NULL;
    for (size_t i = start + 1; i < end; i++) {
        if (tokens->items[i][0] != '(')
            continue;
        if (!str_starts(tokens->items[i - 1], "__attribute"))
            return tokens->items[i - 1];
        i = source_partner(tokens, i);
    }
    return NULL;
}

/* The items that are no function, or one that `names` has. */
static void select_items(const struct strings *tokens, const struct strings *names,
                         struct strings *out)
{
    for (size_t start = 0, end; start < tokens->count; start = end) {
        end = source_item_end(tokens, start);
        const char *name = function_name(tokens, start, end);
        if (!name || strings_has(names, name))
            for (size_t i = start; i < end; i++)
                strings_add(out, tokens->items[i]);
    }
}

char *source_of_kernel(const char *source, const char *kernel)
{
    AUTO_STRINGS tokens = { 0 };
    source_tokens(source, &tokens);
    AUTO_STRINGS reached = { 0 };
    strings_add(&reached, kernel);
    for (size_t before = 0; reached.count != before;) {
        before = reached.count;
        struct strings next = { 0 };
        select_items(&tokens, &reached, &next);
        strings_free(&reached);
        reached = next;
    }
    return source_join(&reached);
}

char *source_rewrite(const char *source, const regex_t *pattern, const char *replacement)
{
    AUTO_FREE char *compact = source_compact(source);
    const char *rest = compact;
    AUTO_BUF out = { 0 };
    regmatch_t groups[MAX_GROUPS];
    while (regexec(pattern, rest, MAX_GROUPS, groups, 0) == 0 && groups[0].rm_eo > 0) {
        buf_add(&out, rest, (size_t)groups[0].rm_so);
        for (const char *c = replacement; *c; c++) {
            if (*c != '\\' || !isdigit((unsigned char)c[1])) {
                buf_addc(&out, *c);
                continue;
            }
            const regmatch_t group = groups[*++c - '0'];
            buf_add(&out, rest + MAX(group.rm_so, 0), (size_t)(group.rm_eo - group.rm_so));
        }
        rest += groups[0].rm_eo;
    }
    buf_adds(&out, rest);
    return buf_take(&out);
}
