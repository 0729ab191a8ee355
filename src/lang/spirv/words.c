#include "lang/spirv/words.h"

#include <ctype.h>

#include "base/buf.h"

struct scanner {
    const char *text, *at, *line_begin;
    uint32_t line, last_line;
};

static struct scanner scanner_of(const char *text)
{
    return (struct scanner){ text, text, text, 1, 0 };
}

static void step(struct scanner *s)
{
    if (*s->at++ == '\n') {
        s->line++;
        s->line_begin = s->at;
    }
}

static bool at_header_comment(const struct scanner *s)
{
    return s->line != s->last_line &&
           (str_starts(s->at, SPIRV_VERSION_COMMENT) || str_starts(s->at, SPIRV_GENERATOR_COMMENT));
}

static void skip_word(struct scanner *s)
{
    for (bool quoted = false; *s->at && (quoted || !strchr("; \t\n\r", *s->at)); step(s)) {
        quoted ^= *s->at == '"';
        if (*s->at == '\\' && s->at[1])
            step(s);
    }
}

static enum token_kind kind_of(char first)
{
    return !first                          ? TOKEN_END
           : first == '%'                  ? TOKEN_ID
           : first == '"'                  ? TOKEN_STRING
           : isalpha((unsigned char)first) ? TOKEN_WORD
           : strchr("=;", first)           ? TOKEN_PUNCT
                                           : TOKEN_NUMBER;
}

static struct token scan(struct scanner *s)
{
    while (*s->at && strchr("; \t\n\r", *s->at) && !at_header_comment(s)) {
        if (*s->at == ';')
            s->at = strchrnul(s->at, '\n');
        else
            step(s);
    }
    struct token token = { .kind = kind_of(*s->at),
                           .begin = (uint32_t)(s->at - s->text),
                           .line = s->line,
                           .column = (uint32_t)(s->at - s->line_begin) + 1,
                           .partner = NO_TOKEN,
                           .directive = *s->at == ';',
                           .line_start = s->line != s->last_line };
    if (token.directive)
        s->at = strchrnul(s->at, '\n');
    else
        skip_word(s);
    token.end = (uint32_t)(s->at - s->text);
    s->last_line = s->line;
    return token;
}

void spirv_lex(const char *text, struct tokens *ret)
{
    *ret = (struct tokens){ .text = text, .count = spirv_count_tokens(text) };
    ret->items = xcalloc(ret->count + 1, sizeof *ret->items);
    struct scanner s = scanner_of(text);
    for (uint32_t i = 0; i <= ret->count; i++)
        ret->items[i] = scan(&s);
}

uint32_t spirv_count_tokens(const char *text)
{
    uint32_t count = 0;
    for (struct scanner s = scanner_of(text); scan(&s).kind != TOKEN_END;)
        count++;
    return count;
}

bool spirv_is_opcode(const char *word)
{
    return word[0] == 'O' && word[1] == 'p' && isupper((unsigned char)word[2]);
}

bool spirv_is_assembly(const char *text)
{
    struct scanner s = scanner_of(text);
    struct token first = scan(&s);
    while (first.directive)
        first = scan(&s);
    if (first.kind == TOKEN_ID && text[scan(&s).begin] == '=')
        return spirv_is_opcode(text + scan(&s).begin);
    return str_starts(text + first.begin, "OpCapability") ||
           str_starts(text + first.begin, "OpMemoryModel");
}

const char *spirv_find_comment(const char *text, const char *start)
{
    struct scanner s = scanner_of(text);
    for (struct token t; (t = scan(&s)).kind != TOKEN_END;)
        if (t.directive && str_starts(text + t.begin, start))
            return text + t.begin + strlen(start);
    return NULL;
}

uint32_t spirv_version(const char *text)
{
    const char *at = spirv_find_comment(text, SPIRV_VERSION_COMMENT);
    return at && at[0] == '1' && at[1] == '.' && isdigit((unsigned char)at[2])
               ? 10 + (uint32_t)(at[2] - '0')
               : 0;
}

char *spirv_unquote(const char *word)
{
    struct buf text = { 0 };
    for (const char *at = word + (*word == '"'); *at && *at != '"'; at++) {
        at += *at == '\\' && at[1];
        buf_addc(&text, *at);
    }
    return buf_take(&text);
}
