/*
 * People also comment code out on purpose. So a comment is suspected only of holding what the rest
 * lacks: the end of a declaration, or any kernel at all.
 */
#include "case/paste.h"

#include "case/source.h"

struct remainder {
    bool has_kernel; /* or may include one */
    bool is_cut;     /* it cannot compile, as it stops in the middle */
    bool is_one_line;
};

static struct remainder read_remainder(const struct tokens *t)
{
    const char *start = t->text + strspn(t->text, " \t\n"), *end = strchrnul(start, '\n');
    struct remainder r = { .is_one_line = !end[strspn(end, " \t\n")] };
    /* Conditionals and macros may do anything to brackets. */
    bool is_plain = true, is_open = false;
    for (uint32_t i = 0; i < t->count; i++) {
        const struct token *token = &t->items[i];
        is_plain &= directive_nesting(t, i) == 0 && !(token->directive && token_in(t, i, "{ }"));
        is_open |= !token->directive && token_in(t, i, "( [ {") && token->partner == NO_TOKEN;
        r.has_kernel |= token_in(t, i, "kernel __kernel") || token_is_directive(t, i, "include");
    }
    const uint32_t last = t->count > 0 ? tokens_previous(t, t->count) : NO_TOKEN;
    r.is_cut = is_plain && (is_open || (last != NO_TOKEN && !token_in(t, last, "; }")));
    return r;
}

static bool holds_a_kernel(const char *text)
{
    const char *word = source_find_word(text, "__kernel") ?: source_find_word(text, "kernel");
    const char *type = word ? source_find_word(word, "void") : NULL;
    const char *list = type ? strchr(type, '(') : NULL;
    return list && strchr(list, '{');
}

static bool swallows(const struct remainder *r, const char *comment)
{
    AUTO_FREE char *text = xmemdup(comment, strcspn(comment, "\n"));
    if (r->is_cut && strchr(text, ';') && strchr(text, '}'))
        return true;
    return (!r->has_kernel || r->is_one_line) && holds_a_kernel(text);
}

/* Between two tokens there are only blanks and comments. */
static const char *find_in_gap(const struct remainder *r, const char *at, const char *end)
{
    for (; at < end; at++) {
        if (str_starts(at, "/*"))
            at = (strstr(at + 2, "*/") ?: end - 1) + 1;
        else if (str_starts(at, "//") && swallows(r, at))
            return at;
        else if (str_starts(at, "//"))
            at = strchrnul(at, '\n');
    }
    return NULL;
}

const char *paste_find_swallower(const struct tokens *t, uint32_t *ret_line)
{
    const struct remainder r = read_remainder(t);
    if (r.is_one_line && token_is(t, 0, "#") && holds_a_kernel(t->text + t->items[0].begin)) {
        *ret_line = t->items[0].line;
        return "a # directive";
    }
    for (uint32_t i = 0; i <= t->count && (r.is_cut || r.is_one_line || !r.has_kernel); i++) {
        const char *from = t->text + (i > 0 ? t->items[i - 1].end : 0);
        const char *to = i < t->count ? t->text + t->items[i].begin : from + strlen(from);
        const char *comment = find_in_gap(&r, from, to);
        if (comment) {
            *ret_line = source_line(t->text, comment);
            return "a // comment";
        }
    }
    return NULL;
}
