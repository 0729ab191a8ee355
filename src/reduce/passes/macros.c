/*
 * For a failure that is lost when all macros are expanded: expands them one at a time, deletes
 * their uses and arguments, and decides conditionals.
 */
#include "reduce/passes/list.h"

struct macro {
    const struct tokens *tokens;
    uint32_t name, body, end; /* the body is from `body` up to `end` */
    bool has_parameters;
};

static bool is_same_word(const struct tokens *t, uint32_t a, uint32_t b)
{
    const uint32_t length = t->items[a].end - t->items[a].begin;
    return t->items[a].kind == TOKEN_WORD && t->items[b].end - t->items[b].begin == length &&
           memcmp(t->text + t->items[a].begin, t->text + t->items[b].begin, length) == 0;
}

/* The last token of a use that begins at `i`, or NO_TOKEN. */
static uint32_t end_of_use(const struct macro *m, uint32_t i)
{
    if (!is_same_word(m->tokens, m->name, i))
        return NO_TOKEN;
    return !m->has_parameters                ? i
           : token_is(m->tokens, i + 1, "(") ? m->tokens->items[i + 1].partner
                                             : NO_TOKEN;
}

/* The comma or the bracket after the argument that begins at `i`. */
static uint32_t end_of_argument(const struct tokens *t, uint32_t i, uint32_t close)
{
    while (i < close && !token_is(t, i, ","))
        i = token_is(t, i, "(") && t->items[i].partner < close ? t->items[i].partner + 1 : i + 1;
    return i;
}

static void add_token(const struct tokens *t, uint32_t i, struct buf *out)
{
    buf_add(out, t->text + t->items[i].begin, t->items[i].end - t->items[i].begin);
    buf_addc(out, ' ');
}

/* False if the token is no parameter. */
static bool add_argument(const struct macro *m, uint32_t token, uint32_t use, struct buf *out)
{
    const struct tokens *t = m->tokens;
    const uint32_t close = end_of_use(m, use);
    for (uint32_t p = m->name + 2, first = use + 2; m->has_parameters && p < m->body; p += 2) {
        const uint32_t end = end_of_argument(t, first, close);
        if (is_same_word(t, p, token)) {
            for (uint32_t i = first; i < end; i++)
                add_token(t, i, out);
            return true;
        }
        first = end + 1;
    }
    return false;
}

/* The tree has no nodes for them that an edit could use. */
static void propose_for_arguments(const struct tokens *t, uint32_t use, uint32_t close,
                                  struct edits *out)
{
    for (uint32_t first = use + 2, end; first < close; first = end + 1) {
        end = end_of_argument(t, first, close);
        if (end > first + 1) {
            struct edit *e = edit_new(out, first, 5);
            edit_splice(e, first, end - 1, "1");
            e->risk = 8;
        }
    }
}

/* What it gets wrong, as # and ## or a use among its own arguments, does not compile. */
static void propose_for_macro(const struct macro *m, struct edits *out)
{
    const struct tokens *t = m->tokens;
    const size_t expansion = out->count;
    edit_delete(edit_new(out, m->name, 0), m->name - 2, m->end - 1);
    for (uint32_t use = m->end; use < t->count; use++) {
        const uint32_t last = end_of_use(m, use);
        if (last == NO_TOKEN)
            continue;
        AUTO_BUF text = { 0 };
        for (uint32_t i = m->body; i < m->end; i++)
            if (!add_argument(m, i, use, &text))
                add_token(t, i, &text);
        edit_splice(&out->items[expansion], use, last, "%s", buf_text(&text));
        struct edit *e = edit_new(out, use, 1);
        edit_delete(e, use, last);
        e->risk = 8;
        propose_for_arguments(t, use, last, out);
        use = last;
    }
}

static void propose_for_definition(const struct tokens *t, uint32_t hash, struct edits *out)
{
    struct macro m = { t, hash + 2, hash + 3, tokens_line_end(t, hash), false };
    if (m.name >= m.end)
        return;
    m.has_parameters = token_is(t, m.body, "(") && t->items[m.body].begin == t->items[m.name].end;
    while (m.has_parameters && m.body < m.end && !token_is(t, m.body++, ")"))
        continue;
    propose_for_macro(&m, out);
}

/* The # of the next #elif, #else or #endif of the same conditional; or the count. */
static uint32_t next_branch(const struct tokens *t, uint32_t hash)
{
    int depth = 0;
    for (hash++; hash < t->count; hash++) {
        if (depth == 0 && token_is_directive(t, hash, "elif else endif"))
            break;
        depth += directive_nesting(t, hash);
    }
    return hash;
}

static void propose_for_conditional(const struct tokens *t, uint32_t first, struct edits *out)
{
    uint32_t last = first;
    while (last < t->count && !token_is_directive(t, last, "endif"))
        last = next_branch(t, last);
    if (last == t->count)
        return;
    const uint32_t end = tokens_line_end(t, last);
    edit_delete(edit_new(out, first, 2), first, end - 1);
    for (uint32_t branch = first, next; branch < last; branch = next) {
        next = next_branch(t, branch);
        struct edit *e = edit_new(out, branch, 3);
        edit_delete(e, first, tokens_line_end(t, branch) - 1);
        edit_delete(e, next, end - 1);
    }
}

static void propose(const struct analysis *s, struct edits *out)
{
    const struct tokens *t = s->tokens;
    for (uint32_t i = 0; i < t->count; i++) {
        if (token_is_directive(t, i, "define"))
            propose_for_definition(t, i, out);
        else if (token_is_directive(t, i, "undef"))
            edit_delete(edit_new(out, i, 4), i, tokens_line_end(t, i) - 1);
        else if (directive_nesting(t, i) > 0)
            propose_for_conditional(t, i, out);
    }
}

const struct pass pass_macros = { "macros", propose, .hazard = 0.05, .density = 1 };
