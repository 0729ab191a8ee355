#include "case/source.h"

#include <ctype.h>

#include "base/buf.h"
#include "base/text.h"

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
    AUTO_TOKENS t;
    tokens_lex(strstr(at, "!*/") ? source : "", &t);
    for (const char *mark; (mark = strstr(at, "!*/")); at = mark + 3) {
        buf_add(&out, at, (size_t)(mark - at));
        const struct token *token = &t.items[tokens_from(&t, (uint32_t)(mark - source))];
        const bool quoted = token->kind == TOKEN_STRING && source + token->begin <= mark;
        buf_adds(&out, quoted ? "!*\\057" : "! */");
    }
    buf_add(&out, at, (size_t)(end - at));
    buf_addc(&out, '\n');
    return buf_take(&out);
}

enum arg_kind parameter_kind(const struct node *parameter)
{
    const struct type *type = parameter->type;
    if (type->element)
        return type->element->space == SPACE_LOCAL ? ARG_LOCAL : ARG_BUFFER;
    if (type->kind == TYPE_IMAGE)
        return ARG_IMAGE;
    return type->kind == TYPE_SAMPLER ? ARG_SAMPLER : ARG_VALUE;
}
