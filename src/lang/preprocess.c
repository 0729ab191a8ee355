#include "lang/preprocess.h"

#include "base/text.h"

bool has_conditionals(const char *source)
{
    AUTO_TOKENS t;
    tokens_lex(source, &t);
    for (uint32_t i = 0; i < t.count; i = tokens_line_end(&t, i))
        if (directive_nesting(&t, i) > 0)
            return true;
    return false;
}

static bool is_for_macros(const struct tokens *t, uint32_t hash)
{
    return token_is_directive(t, hash, "define undef line") ||
           (!t->items[hash + 1].line_start && t->items[hash + 1].kind == TOKEN_NUMBER) ||
           (token_is_directive(t, hash, "pragma") && token_in(t, hash + 2, "push_macro pop_macro"));
}

static void add_tokens(struct buf *out, const struct tokens *t, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++) {
        AUTO_FREE char *text = token_text(t, i);
        const bool blank = i + 1 < t->count && !t->items[i + 1].line_start &&
                           t->items[i + 1].begin > t->items[i].end;
        buf_addf(out, "%s%s", text, blank ? " " : "");
    }
}

static void add_newlines(struct buf *out, uint32_t count)
{
    for (; count > 0; count--)
        buf_addc(out, '\n');
}

void directives_set_aside(const char *source, const struct text_range *skipped, size_t n_skipped,
                          struct buf *code, struct buf *aside)
{
    AUTO_FREE char *text = xstrdup(source);
    const size_t size = strlen(text);
    for (size_t i = 0; i < n_skipped; i++)
        for (size_t at = skipped[i].begin; at < MIN(skipped[i].end, size); at++)
            text[at] = text[at] == '\n' ? '\n' : ' ';
    AUTO_TOKENS t;
    tokens_lex(text, &t);
    uint32_t copied = 0, line = 1;
    for (uint32_t i = 0; i < t.count; i = tokens_line_end(&t, i)) {
        if (!t.items[i].directive || is_for_macros(&t, i))
            continue;
        const uint32_t begin = t.items[i].begin, end = tokens_line_end(&t, i);
        buf_add(code, text + copied, begin - copied);
        copied = t.items[end - 1].end;
        if (end > i + 1 &&
            !token_in(&t, i + 1, "if ifdef ifndef elif elifdef elifndef else endif")) {
            /* Macros are expanded in the pragmas about loops, and in no others that OpenCL has. */
            const bool expands = token_is(&t, i + 1, "pragma") &&
                                 (token_is(&t, i + 2, "unroll") || token_is(&t, i + 3, "loop"));
            const uint32_t operand = expands ? MIN(i + 3, end) : end;
            add_newlines(aside, t.items[i].line - line);
            line = t.items[i].line;
            add_tokens(aside, &t, i, operand);
            add_tokens(code, &t, operand, end);
        }
        add_newlines(code, text_count_newlines(text + begin, copied - begin));
    }
    buf_adds(code, text + copied);
}

static void move_line(const char **text, struct buf *out)
{
    const size_t length = strcspn(*text, "\n");
    buf_add(out, *text, length);
    *text += length + ((*text)[length] == '\n');
}

char *directives_put_back(const char *code, const char *aside)
{
    struct buf out = { 0 };
    while (*code || *aside) {
        move_line(&aside, &out);
        move_line(&code, &out);
        buf_addc(&out, '\n');
    }
    return buf_take(&out);
}
