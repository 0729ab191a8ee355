/*
 * One pass over the text, by C's rules for preprocessing tokens. A backslash at the end of a line
 * joins it to the next, even inside a token, so characters are read through peek and take.
 */
#include "lang/lexer.h"

#include <ctype.h>

struct scanner {
    const char *text;
    const char *at;      /* never at a joined line end */
    const char *end;     /* just after the last character taken */
    const char *counted; /* the lines before it are counted */
    const char *line_begin;
    uint32_t line;
};

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static const char *skip_joints(const char *p)
{
    while (*p == '\\') {
        const char *q = p + 1 + strspn(p + 1, " \t");
        if (!is_line_end(*q))
            break;
        p = q + (q[0] == '\r' && q[1] == '\n' ? 2 : 1);
    }
    return p;
}

static char peek(const struct scanner *s, size_t ahead)
{
    const char *p = s->at;
    for (; ahead > 0 && *p; ahead--)
        p = skip_joints(p + 1);
    return *p;
}

static void take(struct scanner *s, size_t count)
{
    for (; count > 0 && *s->at; count--) {
        s->end = s->at + 1;
        s->at = *s->end == '\\' ? skip_joints(s->end) : s->end;
    }
}

static bool is_word_char(char c)
{
    return (unsigned char)c >= 0x80 || isalnum((unsigned char)c) || c == '_' || c == '$';
}

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static bool at_block_comment(const struct scanner *s)
{
    return *s->at == '/' && peek(s, 1) == '*';
}

static void skip_block_comment(struct scanner *s)
{
    take(s, 2);
    while (*(s->at = strchrnul(s->at, '*')) && peek(s, 1) != '/')
        s->at++;
    s->end = s->at;
    take(s, 2);
}

/* Skips blanks and // comments. Returns whether a logical line ended among them. */
static bool skip_plain_blanks(struct scanner *s)
{
    bool ended = false;
    for (;;) {
        if (*s->at == ' ' || (*s->at >= '\t' && *s->at <= '\r')) {
            ended |= is_line_end(*s->at);
            take(s, 1);
        } else if (*s->at == '/' && peek(s, 1) == '/') {
            while (*s->at && !is_line_end(*s->at))
                take(s, 1);
        } else {
            return ended;
        }
    }
}

static bool skip_blanks(struct scanner *s)
{
    bool ended = skip_plain_blanks(s);
    for (; at_block_comment(s); ended |= skip_plain_blanks(s))
        skip_block_comment(s);
    return ended;
}

static void scan_number(struct scanner *s)
{
    while (is_word_char(*s->at) || *s->at == '.')
        take(s, is_one_of(*s->at, "eEpP") && is_one_of(peek(s, 1), "+-") ? 2 : 1);
}

/* A string that is not closed ends with its line. */
static void scan_string(struct scanner *s)
{
    const char quote = *s->at;
    take(s, 1);
    while (*s->at && *s->at != quote && !is_line_end(*s->at))
        take(s, *s->at == '\\' && !is_line_end(peek(s, 1)) ? 2 : 1);
    if (*s->at == quote)
        take(s, 1);
}

static size_t punct_length(const struct scanner *s)
{
    const char a = *s->at, b = peek(s, 1);
    if (a == b && is_one_of(a, "<>"))
        return peek(s, 2) == '=' ? 3 : 2;
    if (a == '.' && b == '.')
        return peek(s, 2) == '.' ? 3 : 1;
    if (b == '=')
        return is_one_of(a, "+-*/%&|^<>=!") ? 2 : 1;
    if (a == b)
        return is_one_of(a, "+-&|#") ? 2 : 1;
    const bool digraph = (a == '<' && is_one_of(b, ":%")) || (b == '>' && is_one_of(a, ":%"));
    return digraph || (a == '-' && b == '>') ? 2 : 1;
}

static enum token_kind scan_token(struct scanner *s)
{
    const char c = *s->at;
    if (!c) {
        s->end = s->at;
        return TOKEN_END;
    }
    if (isdigit((unsigned char)c) || (c == '.' && isdigit((unsigned char)peek(s, 1)))) {
        scan_number(s);
        return TOKEN_NUMBER;
    }
    const bool wide = c == 'L' && is_one_of(peek(s, 1), "\"'");
    if (wide || c == '"' || c == '\'') {
        take(s, wide);
        scan_string(s);
        return TOKEN_STRING;
    }
    if (!is_word_char(c)) {
        take(s, punct_length(s));
        return TOKEN_PUNCT;
    }
    while (is_word_char(*s->at))
        take(s, 1);
    return TOKEN_WORD;
}

static struct scanner scanner_of(const char *text)
{
    const char *start = skip_joints(str_starts(text, "\xEF\xBB\xBF") ? text + 3 : text);
    return (struct scanner){
        .text = text, .at = start, .end = start, .counted = text, .line_begin = text, .line = 1
    };
}

static struct token next_token(struct scanner *s)
{
    struct token token = { .line_start = skip_blanks(s), .partner = NO_TOKEN };
    for (; s->counted < s->at; s->counted++) {
        if (*s->counted == '\n' || (*s->counted == '\r' && s->counted[1] != '\n')) {
            s->line++;
            s->line_begin = s->counted + 1;
        }
    }
    token.line = s->line;
    token.column = (uint32_t)(s->at - s->line_begin) + 1;
    token.begin = (uint32_t)(s->at - s->text);
    token.kind = scan_token(s);
    token.end = (uint32_t)(s->end - s->text);
    return token;
}

/* The bracket that the token is, digraphs included, or 0. */
static char bracket_of(const struct tokens *t, uint32_t i)
{
    const char *p = t->text + t->items[i].begin;
    if (t->items[i].kind != TOKEN_PUNCT)
        return 0;
    if (t->items[i].end - t->items[i].begin == 1)
        return is_one_of(*p, "()[]{}") ? *p : 0;
    if (p[0] == '<' && is_one_of(p[1], ":%"))
        return p[1] == ':' ? '[' : '{';
    if (p[1] == '>' && is_one_of(p[0], ":%"))
        return p[0] == ':' ? ']' : '}';
    return 0;
}

/* The brackets that are still open form a stack, linked through `partner`. */
struct open_brackets {
    uint32_t top;
    uint32_t braces;
};

static uint32_t pop_bracket(struct tokens *t, struct open_brackets *open)
{
    const uint32_t i = open->top;
    open->top = t->items[i].partner;
    open->braces -= bracket_of(t, i) == '{';
    t->items[i].partner = NO_TOKEN;
    return i;
}

static void abandon_brackets(struct tokens *t, struct open_brackets *open)
{
    while (open->top != NO_TOKEN)
        pop_bracket(t, open);
}

static void match_bracket(struct tokens *t, struct open_brackets *open, uint32_t i)
{
    const char c = bracket_of(t, i);
    if (is_one_of(c, "([{")) {
        t->items[i].partner = open->top;
        open->top = i;
        open->braces += c == '{';
        return;
    }
    /* A missing parenthesis spoils no more than its own block. */
    while (c == '}' && open->braces > 0 && bracket_of(t, open->top) != '{')
        pop_bracket(t, open);
    if (!c || open->top == NO_TOKEN || bracket_of(t, open->top) != (c == ')' ? '(' : c - 2))
        return;
    const uint32_t opener = pop_bracket(t, open);
    t->items[opener].partner = i;
    t->items[i].partner = opener;
}

/* A bracket in a directive matches only within that directive. */
static void match_brackets(struct tokens *t)
{
    struct open_brackets code = { .top = NO_TOKEN }, directive = { .top = NO_TOKEN };
    for (uint32_t i = 0; i < t->count; i++) {
        t->items[i].partner = NO_TOKEN;
        if (t->items[i].line_start)
            abandon_brackets(t, &directive);
        match_bracket(t, t->items[i].directive ? &directive : &code, i);
    }
    abandon_brackets(t, &directive);
    abandon_brackets(t, &code);
}

void tokens_lex(const char *text, struct tokens *ret)
{
    struct scanner s = scanner_of(text);
    struct token *items = NULL;
    size_t count = 0;
    bool directive = false;
    do {
        struct token token = next_token(&s);
        token.line_start |= count == 0 || token.kind == TOKEN_END;
        if (token.line_start)
            directive = text[token.begin] == '#' && token.end - token.begin == 1;
        token.directive = directive;
        *PUSH(items, count) = token;
    } while (items[count - 1].kind != TOKEN_END);
    *ret = (struct tokens){ .text = text, .items = items, .count = (uint32_t)count - 1 };
    match_brackets(ret);
}

void tokens_skip(struct tokens *t, const struct text_range *ranges, size_t count)
{
    for (size_t r = 0; r < count; r++)
        for (uint32_t i = tokens_from(t, ranges[r].begin);
             i < t->count && t->items[i].begin < ranges[r].end; i++)
            t->items[i].directive = true;
    if (count > 0)
        match_brackets(t);
}

void tokens_free(struct tokens *t)
{
    free(t->items);
    *t = (struct tokens){ 0 };
}

const char *source_find_comment(const char *text, const char **ret_end)
{
    struct scanner s = scanner_of(text);
    for (skip_plain_blanks(&s); !at_block_comment(&s); skip_plain_blanks(&s))
        if (scan_token(&s) == TOKEN_END)
            return NULL;
    const char *begin = s.at;
    skip_block_comment(&s);
    *ret_end = s.end;
    return begin;
}

uint32_t source_count_tokens(const char *text)
{
    struct scanner s = scanner_of(text);
    uint32_t count = 0;
    for (skip_blanks(&s); scan_token(&s) != TOKEN_END; skip_blanks(&s))
        count++;
    return count;
}

static bool token_equals(const struct tokens *t, uint32_t i, const char *text, size_t length)
{
    const char *p = t->text + t->items[i].begin, *end = t->text + t->items[i].end;
    for (; length > 0; length--, text++) {
        if (p >= end || *p != *text)
            return false;
        p = skip_joints(p + 1);
    }
    return p >= end;
}

bool token_is(const struct tokens *t, uint32_t i, const char *text)
{
    return i < t->count && t->text[t->items[i].begin] == *text &&
           token_equals(t, i, text, strlen(text));
}

bool token_in(const struct tokens *t, uint32_t i, const char *words)
{
    if (i >= t->count)
        return false;
    const char first = t->text[t->items[i].begin];
    for (const char *w = strchr(words, first); w; w = strchr(w + 1, first))
        if ((w == words || w[-1] == ' ') && token_equals(t, i, w, strcspn(w, " ")))
            return true;
    return false;
}

bool token_is_directive(const struct tokens *t, uint32_t i, const char *names)
{
    return token_is(t, i, "#") && t->items[i].line_start && !t->items[i + 1].line_start &&
           token_in(t, i + 1, names);
}

int directive_nesting(const struct tokens *t, uint32_t i)
{
    return token_is_directive(t, i, "if ifdef ifndef") - token_is_directive(t, i, "endif");
}

char *token_text(const struct tokens *t, uint32_t i)
{
    const struct token *token = &t->items[MIN(i, t->count)];
    char *text = xcalloc(token->end - token->begin + 1, 1), *out = text;
    for (const char *p = t->text + token->begin; p < t->text + token->end; p = skip_joints(p + 1))
        *out++ = *p;
    return text;
}

uint32_t tokens_find(const struct tokens *t, uint32_t line, uint32_t column)
{
    uint32_t low = 0, high = t->count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        const struct token *token = &t->items[middle];
        if (token->line == line && token->column == column)
            return middle;
        if (token->line < line || (token->line == line && token->column < column))
            low = middle + 1;
        else
            high = middle;
    }
    return NO_TOKEN;
}

uint32_t tokens_from(const struct tokens *t, uint32_t offset)
{
    uint32_t low = 0, high = t->count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (t->items[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t tokens_next(const struct tokens *t, uint32_t i)
{
    do
        i++;
    while (i < t->count && t->items[i].directive);
    return MIN(i, t->count);
}

uint32_t tokens_previous(const struct tokens *t, uint32_t i)
{
    i = MIN(i, t->count);
    do
        i--;
    while (i != NO_TOKEN && t->items[i].directive);
    return i;
}

uint32_t tokens_line_end(const struct tokens *t, uint32_t i)
{
    do
        i++;
    while (i < t->count && !t->items[i].line_start);
    return MIN(i, t->count);
}
